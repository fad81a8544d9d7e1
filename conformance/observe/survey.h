// Finds out what an oracle makes of a whole row of a specification. A source leaves reserved
// values open, so one refused encoding says little.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "conformance/observe/questions.h"
#include "conformance/observe/reading.h"

namespace encfuzz {

// One oracle's. It asks once about each row, and its answers depend on no seed or order.
class Survey {
 public:
  Survey(const Specification& specification, std::span<const Inquiry> all, size_t oracle,
         std::map<RowId, Standing>& standings)
      : specification_(&specification), all_(all), inquiry_(&all[oracle]), standings_(&standings) {}

  // Fills in the row's standing.
  void complete(RowId row, bool with_fields);

 private:
  Standing& standing(RowId row);
  std::vector<Word> usual_candidates(RowId row) const;
  std::vector<Word> sparse_candidates(RowId row) const;
  std::span<const Item> decode(const Inquiry& inquiry, std::span<const Word> words) const;
  void try_words(RowId row, std::vector<Word> words, Standing& standing) const;
  Standing::Outcome outcome_of(RowId row, const Word& word, const Reading& reading,
                               RowId& other_row) const;
  std::vector<IdleField> find_idle_fields(RowId row, const Standing& standing) const;
  bool has_feature(std::string_view feature);
  std::string_view missing_feature(RowId row);
  bool is_of_another_mode(RowId row) const;

  const Specification* specification_;
  std::span<const Inquiry> all_;
  const Inquiry* inquiry_;
  std::map<RowId, Standing>* standings_;
  std::map<std::string, bool, std::less<>> features_;
};

}  // namespace encfuzz
