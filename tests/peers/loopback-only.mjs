// Preloaded into peers that would otherwise listen on every interface. Giving listen() a host
// would make it asynchronous, which some of them do not expect.
import net from "node:net";

const listen = net.Server.prototype._listen2;
net.Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  return listen.call(this, "127.0.0.1", port, 4, ...rest);
};
