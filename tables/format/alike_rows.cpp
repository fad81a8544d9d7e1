#include "tables/format/alike_rows.h"

namespace encfuzz {

Likeness likeness_of(const Row& row) {
  Likeness key = {row.signature};
  for (const Form& form : row.forms) {
    key.push_back(form.layout);
    key.insert(key.end(), form.mask.limbs.begin(), form.mask.limbs.end());
  }
  return key;
}

AlikeRows alike_rows(const Table& table) {
  AlikeRows groups;
  for (RowId row = 0; row < table.rows.size(); ++row)
    groups[likeness_of(table.rows[row])].push_back(row);
  return groups;
}

void change_likewise(const Row& before, const Row& after, Row& row) {
  row.signature = after.signature;
  row.inherited = row.shared = false;
  for (size_t i = 0; i < row.forms.size(); ++i) {
    const Word own = row.forms[i].value ^ before.forms[i].value;
    row.forms[i] = after.forms[i];
    row.forms[i].value = (after.forms[i].value ^ own) & after.forms[i].mask;
  }
}

}  // namespace encfuzz
