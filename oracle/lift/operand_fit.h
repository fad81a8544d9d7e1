// Fits each operand of a region as a lookup on some bits plus a weighted sum of others.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "oracle/lift/draft.h"
#include "oracle/lift/region.h"

namespace encfuzz {

class OperandFit {
 public:
  explicit OperandFit(Region& region) : region_(region), fits_(region.sensitivities().size()) {}

  // Fits, probes and fits again until no point contradicts the result, or nothing more helps.
  void settle();
  // Takes in a point of the region. If it contradicts the fit, the next `settle` deals with it.
  void note(const Point& point);

  // That lookups be used only at values that have been seen.
  std::vector<Constraint> constraints() const;
  // The bits of each operand that has some.
  std::vector<BitField> groups() const;
  // Lookups have an entry for each value seen, and exclude the others.
  std::vector<DraftField> fields() const;

 private:
  struct Fit {
    bool planned = false;
    bool hopeless = false;
    BitField lookup;
    BitField summed;
    Type type;
    std::vector<Word> seen_at;  // Where each entry was seen.
    std::optional<std::pair<Word, Word>> conflict;
  };

  void plan(size_t operand);
  bool plan_mask(size_t operand);
  static Value residue(const Fit& fit, size_t operand, const Point& point);
  void probe_extremes();
  void close_in(size_t operand, Point& a, Point& b);
  void resolve(size_t operand, const Word& from, const Word& to);

  Region& region_;
  std::vector<Fit> fits_;
};

}  // namespace encfuzz
