#include <algorithm>

#include "../logs/module.hpp"
#include "base/files.hpp"

namespace cowork::logs {

Known<Ledger> read_ledger(std::string_view format, const Places &places, const LedgerQuery &query) {
  Known<Ledger> known;
  if (std::ranges::any_of(places.all, is_present, &Place::folder)) {
    from_module<decltype(cowork_read_logs)>("logs", "cowork_read_logs")(
        from_module<const Format>("logs", std::string(format)), places, query, known);
  }
  return known;
}

}  // namespace cowork::logs
