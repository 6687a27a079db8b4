#include "kit/request.hpp"

#include "agents/registry.hpp"

namespace cowork {

Request::Request(Call call, Json request, Watch also)
    : Call(call),
      json_(std::move(request)),
      places_(Places::from_request(json_)),
      watch_([call, also = std::move(also)](const Path &path) {
        call.depends_on(path.native());
        also(path);
      }),
      agent_(open_agent(places_, watch_)) {}

void Request::warn(const Problem &problem) const {
  Call::warn(problem.cause, problem.remedy);
  if (problem.may_pass) expires_in(1);
}

void Request::gap(const Gap &gap) const { Call::gap(gap.reason, gap.subject, static_cast<uint32_t>(gap.count)); }

}  // namespace cowork
