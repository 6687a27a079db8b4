#include "http_channel.hpp"

namespace cowork {

COWORK_EXPORTED const RemoteTransports cowork_remote_transports = {streamable_http_transport, sse_transport,
                                                                   websocket_transport};

}  // namespace cowork
