#include "module.hpp"

#include <Poco/Net/RejectCertificateHandler.h>
#include <Poco/Net/SSLException.h>
#include <Poco/Net/SSLManager.h>
#include <Poco/Net/SecureStreamSocket.h>

namespace {

namespace net = Poco::Net;

net::Context::Ptr make_context() {
  net::Context::Params params;
  // Anything less than strict skips the host name check for local addresses.
  params.verificationMode = net::Context::VERIFY_STRICT;
  params.loadDefaultCAs = true;
  net::Context::Ptr context = new net::Context(net::Context::TLS_CLIENT_USE, params);
  context->requireMinimumProtocol(net::Context::PROTO_TLSV1_2);
  net::SSLManager::instance().initializeClient(nullptr, new net::RejectCertificateHandler(false), context);
  return context;
}

}  // namespace

const char *cowork_start_tls(net::StreamSocket &socket, const std::string &host) {
  try {
    static const net::Context::Ptr context = make_context();
    auto secured = net::SecureStreamSocket::attach(socket, host, context);
    secured.verifyPeerCertificate(host);
    socket = secured;
    return nullptr;
  } catch (const net::CertificateValidationException &) {
    return "its TLS certificate is for another host name";
  } catch (const Poco::Exception &error) {
    if (error.message().find("certificate verify failed") == std::string::npos)
      return "TLS failed; does it speak https?";
    return "its TLS certificate is not trusted; for a private authority, set SSL_CERT_FILE";
  }
}
