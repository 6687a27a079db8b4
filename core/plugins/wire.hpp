#pragma once

#include "plugins/job.hpp"

// Jobs and events as JSON, for the pipes between the host and a worker.
namespace cowork {

Json to_wire(const Job &job);
Job job_from_wire(JsonView wire);

Json to_wire(Event event);
/// Throws if it is no event.
Event event_from_wire(Json wire);

}  // namespace cowork
