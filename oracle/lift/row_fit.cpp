#include "oracle/lift/row_fit.h"

#include <algorithm>

#include "oracle/lift/guard_fit.h"
#include "oracle/lift/simplify.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxForms = 12;

DraftForm fit_form(Region& region, const Clues& clues) {
  OperandFit operands(region);
  GuardFit guards = fit_guards(region, operands, clues.strays);
  DraftForm form;
  form.size = region.size();
  form.literal_inside = region.literal_inside();
  form.exemplar = region.points()[0].word;
  form.mask = Word::of_size(form.size) & ~region.free_bits();
  form.value = form.exemplar & form.mask;
  form.should_be = region.should_be_bits();
  form.fields = operands.fields();
  form.guards = std::move(guards.guards);
  form.loose = guards.loose;
  simplify(form);
  return form;
}

}  // namespace

std::vector<DraftForm> fit_row(Prober& prober, const Table& description, const Clues& clues) {
  struct Pending {
    const Observation* exemplar;
    bool special;
  };
  std::vector<Pending> pending;
  pending.reserve(clues.exemplars.size() + clues.missed.size());
  for (const Observation& exemplar : clues.exemplars) pending.push_back({&exemplar, false});
  for (const Observation& exemplar : clues.missed) pending.push_back({&exemplar, true});
  // A longer exemplar may be a shorter form with a literal.
  std::ranges::stable_sort(pending, {}, [](const Pending& each) { return each.exemplar->length; });

  std::vector<DraftForm> forms;
  while (!pending.empty() && forms.size() < kMaxForms) {
    Region region(prober, description, *pending[0].exemplar);
    pending.erase(pending.begin());
    if (region.points().empty()) continue;
    std::erase_if(pending, [&](const Pending& each) {
      return region.adopt(each.exemplar->word, each.special);
    });
    forms.push_back(fit_form(region, clues));
  }
  return forms;
}

}  // namespace encfuzz
