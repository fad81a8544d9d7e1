#include "tables/format/row_shapes.h"

namespace encfuzz {

std::vector<uint64_t> shape_key(const Row& row) {
  std::vector<uint64_t> key = {row.signature};
  for (const Form& form : row.forms) {
    key.push_back(form.layout);
    key.insert(key.end(), form.mask.limbs.begin(), form.mask.limbs.end());
  }
  return key;
}

std::map<std::vector<uint64_t>, std::vector<RowId>> rows_by_shape(const Table& table) {
  std::map<std::vector<uint64_t>, std::vector<RowId>> shapes;
  for (RowId row = 0; row < table.rows.size(); ++row)
    shapes[shape_key(table.rows[row])].push_back(row);
  return shapes;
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
