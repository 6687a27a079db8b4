#include "plugins/job.hpp"

#include <map>
#include <mutex>

#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "embedded/describe_schema.hpp"

namespace cowork {
namespace {

struct Plugin {
  const cowork_plugin_api *api = nullptr;
  Json description;
};

void require_valid(const Schema &schema, JsonView value, std::string_view what) {
  const auto violations = schema.violations(value);
  if (!violations.empty()) throw Error(what, " breaks the schema:", violations_text(violations));
}

class JobRun {
 public:
  JobRun(JsonView job, const JobContext &context) : job_(job), context_(context) {
    services_ = {.emit = [this](Json event) { relay(std::move(event)); },
                 .ask = [this](auto method, auto params) { return ask(method, params); },
                 .cancelled = context.cancelled,
                 .track_dependencies = job["trackDependencies"].is_true()};
  }

  void run() {
    try {
      context_.emit(Json::object({{"reply", reply()}}));
    } catch (const Error &error) {
      context_.emit(Json::object({{"failure", stage_}, {"detail", error.what()}}));
    }
  }

 private:
  Json reply() {
    const Plugin &plugin = described_plugin();
    const JsonView description = plugin.description;
    context_.emit(Json::object({{"description", description}}));
    const std::string_view method = job_["method"].text();
    if (method == "describe") return {};

    const JsonView request = job_["request"];
    if (request["config"].size() > 0 || description["configSchema"]["required"].exists()) {
      stage_ = "its configuration is wrong";
      const Schema schema(description["configSchema"].exists() ? Json(description["configSchema"])
                                                               : Json::object({{"additionalProperties", false}}));
      check_config(schema, request["config"], job_["configPointer"].string(), request["configFile"].text(),
                   job_["configLines"]);
    }
    if (method == "contribute" && !description["section"].exists()) return {};

    Json value = call(*plugin.api, method, compact_json(request));
    if (method == "contribute" && description["schema"].exists() && !value.is_null()) {
      require_valid(Schema(Json(description["schema"])), value, "its reply");
    }
    return value;
  }

  const Plugin &described_plugin() {
    static std::mutex mutex;
    static std::map<std::string, Plugin> plugins;
    const std::scoped_lock lock(mutex);
    Plugin &plugin = plugins[job_["path"].string()];
    if (plugin.api == nullptr) plugin.api = &load_plugin(job_["path"].text());
    if (plugin.description.is_null()) {
      Json description = call(*plugin.api, "describe", "{}");
      // The tests check the bundled descriptions, which cannot change afterwards.
      if (!job_["bundled"].is_true()) require_valid(Schema(embedded::describe_schema), description, "its description");
      plugin.description = std::move(description);
    }
    return plugin;
  }

  Json call(const cowork_plugin_api &api, std::string_view method, std::string_view request) {
    stage_ = "it failed";
    const Reply reply = call_plugin(api, method, request, services_);
    if (reply.status == COWORK_NO_SUCH_METHOD && method == "diagnose") return Json::array();
    if (reply.status == COWORK_NO_SUCH_METHOD) throw Error("it has no method \"", method, '"');
    if (reply.status != COWORK_DONE)
      throw Error(errors_.empty() ? "it failed without saying why" : join(errors_, "; "));
    for (const auto &error : errors_) context_.emit(Json::object({{"report", error}, {"level", int{COWORK_WARNING}}}));
    errors_.clear();

    stage_ = "its reply is not valid";
    if (!reply.text) throw Error("it gave no reply to \"", method, '"');
    if (!job_["bundled"].is_true() && reply.text->size() > limits::plugin_reply_bytes) {
      throw Error("its reply is larger than the limit of ", size_text(limits::plugin_reply_bytes));
    }
    return at_place("its reply",
                    [&] { return parse_json(*reply.text, JsonSyntax::strict, limits::plugin_reply_depth); });
  }

  /// Errors are held back, to become the failure's detail.
  void relay(Json event) {
    if (event["level"].integer() == COWORK_ERROR && errors_.size() < limits::plugin_messages) {
      errors_.push_back(event["report"].string());
    } else {
      context_.emit(std::move(event));
    }
  }

  Reply ask(std::string_view method, std::string_view params) {
    Json job = context_.find_provider(method);
    if (job.is_null()) return {.status = COWORK_NO_SUCH_METHOD};
    auto parsed = try_parse_json(params.empty() ? "{}" : params);
    if (!parsed) {
      errors_.push_back(concat("its params for ", method, " are not valid JSON"));
      return {};
    }
    Json request = job.take("request");
    request.set("params", std::move(*parsed));
    job.set("request", std::move(request));
    job.set("method", method);

    Reply answer;
    const auto take = [&](Json event) {
      if (event["reply"].exists()) answer = {COWORK_DONE, compact_json(event["reply"])};
      if (event["failure"].exists()) errors_.push_back(event["detail"].string());
      if (event["dependsOn"].exists() || event["report"].exists()) context_.emit(std::move(event));
    };
    run_job(job, {.emit = take, .find_provider = [](auto) { return Json(); }, .cancelled = context_.cancelled});
    return answer;
  }

  JsonView job_;
  const JobContext &context_;
  CallServices services_;
  std::string_view stage_ = "it could not be loaded";
  std::vector<std::string> errors_;
};

}  // namespace

void run_job(JsonView job, const JobContext &context) { JobRun(job, context).run(); }

void check_config(const Schema &schema, JsonView config, const std::string &pointer, const Path &file, JsonView lines) {
  std::vector<std::string> faults;
  for (const Violation &violation : schema.violations(config, pointer)) {
    if (faults.size() == limits::plugin_messages) break;
    std::string_view nearest = violation.pointer;
    while (!nearest.empty() && !lines[nearest].exists()) nearest = nearest.substr(0, nearest.rfind('/'));
    const std::string key = replace_all(replace_all(violation.pointer, "/", "."), "~1", "/");
    faults.push_back(concat(file.empty() ? "the config" : file,
                            nearest.empty() ? "" : ":" + compact_json(lines[nearest]), ": ",
                            key.substr(key.empty() ? 0 : 1), ' ', violation.problem));
  }
  if (!faults.empty()) throw Error(join(faults, "\n  "));
}

}  // namespace cowork
