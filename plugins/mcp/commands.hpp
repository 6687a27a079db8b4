#pragma once

#include "kit/request.hpp"

namespace cowork {

Json connector_details(const Request &request);
Json list_connectors(const Request &request);
Json diagnose_connectors(const Request &request);
Json refresh_connectors(const Request &request);
Json watch_connectors(const Request &request);

}  // namespace cowork
