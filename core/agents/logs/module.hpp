#pragma once

#include "agents/known.hpp"
#include "base/module.hpp"
#include "format.hpp"

namespace cowork::logs {

/// The parser and the decompressor are in a module of their own, so that only a run that reads logs loads them.
/// `format` is the name that an agent's Format is exported as. It has no value if none of the places is there.
Known<Ledger> read_ledger(std::string_view format, const Places &places, const LedgerQuery &query);

}  // namespace cowork::logs

COWORK_EXPORTED void cowork_read_logs(const cowork::logs::Format &format, const cowork::logs::Places &places,
                                      const cowork::LedgerQuery &query, cowork::Known<cowork::Ledger> &known);
