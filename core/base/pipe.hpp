#pragma once

#include <fcntl.h>

#include <array>

#include "base/descriptor.hpp"
#include "base/error.hpp"

namespace cowork {

/// It needs no close-on-exec, since spawn() closes all that it does not hand over.
struct Pipe {
  Descriptor read_end, write_end;
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw Error("cannot make a pipe: ", errno_text());
    read_end = Descriptor(ends[0]);
    write_end = Descriptor(ends[1]);
  }
};

inline Descriptor non_blocking(Descriptor end) {
  fcntl(end.get(), F_SETFL, O_NONBLOCK);
  return end;
}

}  // namespace cowork
