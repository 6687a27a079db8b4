#pragma once

#include <Poco/Net/StreamSocket.h>

#include <string>

/// Turns a connected socket into a verified TLS one, or returns why it could not.
/// It is a module of its own, loaded on first use: loading the TLS libraries takes a tenth of a
/// usual run, which needs none of them.
extern "C" __attribute__((visibility("default"))) const char *cowork_start_tls(Poco::Net::StreamSocket &socket,
                                                                               const std::string &host);
