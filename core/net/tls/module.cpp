#include "module.hpp"

#include <Poco/Net/RejectCertificateHandler.h>
#include <Poco/Net/SSLException.h>
#include <Poco/Net/SSLManager.h>
#include <Poco/Net/SecureStreamSocket.h>
#include <openssl/x509.h>
#include <unistd.h>

#include <cstdlib>

namespace {

namespace net = Poco::Net;

/// OpenSSL looks where it was built to look, and a copy that came with us was built on another system.
std::string system_authorities() {
  if (std::getenv(X509_get_default_cert_file_env()) != nullptr || access(X509_get_default_cert_file(), R_OK) == 0)
    return {};
  for (const char *bundle : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (access(bundle, R_OK) == 0) return bundle;
  }
  return {};
}

net::Context::Ptr make_context() {
  net::Context::Params params;
  // Anything less than strict skips the host name check for local addresses.
  params.verificationMode = net::Context::VERIFY_STRICT;
  params.loadDefaultCAs = true;
  params.caLocation = system_authorities();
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
