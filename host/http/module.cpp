#include "http/module.hpp"

#include "http/fetching.hpp"
#include "http/server.hpp"

namespace cowork {

COWORK_EXPORTED const Web cowork_web = {open_server, fetch_card};

}  // namespace cowork
