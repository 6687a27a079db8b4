#include <algorithm>
#include <boost/dll/shared_library.hpp>

#include "../logs/module.hpp"
#include "base/files.hpp"
#include "base/own_files.hpp"

namespace cowork::logs {
namespace {

const boost::dll::shared_library &log_module() {
  const Path file = private_library_folder() / "logs.so";
  try {
    // Never unloaded: a Ledger points at its texts.
    static const auto *const module = new boost::dll::shared_library(file);
    return *module;
  } catch (const std::system_error &error) {
    throw Error(file, " cannot be loaded: ", error.what(), Remedy("install cowork-host again"));
  }
}

}  // namespace

Known<Ledger> read_ledger(std::string_view format, const Places &places, const LedgerQuery &query) {
  Known<Ledger> known;
  if (std::ranges::any_of(places.all, is_present, &Place::folder)) {
    log_module().get<decltype(cowork_read_logs)>("cowork_read_logs")(
        log_module().get<const Format>(std::string(format)), places, query, known);
  }
  return known;
}

}  // namespace cowork::logs
