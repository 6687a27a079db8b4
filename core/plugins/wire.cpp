#include "plugins/wire.hpp"

#include <algorithm>

namespace cowork {

Json to_wire(const Job &job) {
  Json lines = Json::array();
  for (const auto &[pointer, line] : job.config.lines) lines.push(Json::array({pointer, line}));
  return Json::object({{"plugin", job.plugin},
                       {"bundled", job.is_bundled},
                       {"method", job.method},
                       {"places", job.places.as_request()},
                       {"config", job.config.values},
                       {"pointer", job.config.pointer},
                       {"lines", std::move(lines)},
                       {"params", job.params},
                       {"track", job.track_dependencies}});
}

Job job_from_wire(JsonView wire) {
  Job job{.plugin = wire["plugin"].text(),
          .is_bundled = wire["bundled"].is_true(),
          .method = wire["method"].string(),
          .places = Places::from_request(wire["places"]),
          .config = {.pointer = wire["pointer"].string(), .values = wire["config"]},
          .params = wire["params"],
          .track_dependencies = wire["track"].is_true()};
  job.config.file = job.places.config_file;
  for (const JsonView line : wire["lines"].items())
    job.config.lines.emplace(line.at(0).text(), line.at(1).integer().value_or(0));
  return job;
}

Json to_wire(Event event) {
  return std::visit(
      Overloaded{
          [](Description &description) { return Json::object({{"description", std::move(description.whole)}}); },
          [](Report &report) {
            return Json::object({{"report", report.message.cause},
                                 {"remedy", report.message.remedy},
                                 {"note", report.level == Report::Level::note}});
          },
          [](Gap &gap) { return Json::object({{"gap", gap.reason}, {"subject", gap.subject}, {"count", gap.count}}); },
          [](DependsOn &input) { return Json::object({{"dependsOn", input.path}, {"stamp", input.stamp}}); },
          [](ExpiresIn &expiry) { return Json::object({{"expiresIn", expiry.seconds}}); },
          [](Progress &step) {
            return Json::object({{"progress", step.label}, {"done", step.done}, {"total", step.total}});
          },
          [](Answer &answer) { return Json::object({{"reply", std::move(answer.value)}}); },
          [](Failure &failure) { return Json::object({{"failure", failure.reason}, {"detail", failure.detail}}); }},
      event);
}

Event event_from_wire(Json wire) {
  const auto text = [&](std::string_view key) { return wire[key].string(); };
  const auto integer = [&](std::string_view key) { return wire[key].integer().value_or(0); };
  const auto has = [&](std::string_view key) { return wire[key].exists(); };
  if (has("dependsOn")) return DependsOn{text("dependsOn"), integer("stamp")};
  if (has("description")) return Description{wire.take("description")};
  if (has("report")) {
    return Report{wire["note"].is_true() ? Report::Level::note : Report::Level::warning,
                  Problem(text("report"), Remedy(text("remedy")))};
  }
  if (has("gap")) return Gap{text("gap"), text("subject"), static_cast<uint32_t>(integer("count"))};
  if (has("expiresIn")) return ExpiresIn{std::clamp(wire["expiresIn"].number().value_or(0), 0.0, 1e9)};
  if (has("progress")) return Progress{integer("done"), integer("total"), text("progress")};
  if (has("reply")) return Answer{wire.take("reply")};
  if (has("failure")) return Failure{text("failure"), text("detail")};
  throw Error("it wrote into the worker's pipe");
}

}  // namespace cowork
