#pragma once

#include <Poco/Net/StreamSocket.h>

#include "base/module.hpp"

/// Turns a connected socket into a verified TLS one, or returns why it could not.
COWORK_EXPORTED const char *cowork_start_tls(Poco::Net::StreamSocket &socket, const std::string &host);
