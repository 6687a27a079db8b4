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
  Description description;
};

void require_valid(const Schema &schema, JsonView value, std::string_view what) {
  const auto violations = schema.violations(value);
  if (!violations.empty()) throw Error(what, " breaks the schema:", violations_text(violations));
}

class JobRun {
 public:
  JobRun(const Job &job, const JobContext &context)
      : job_(job),
        context_(context),
        services_{.emit = [this](Event event) { relay(std::move(event)); },
                  .ask = [this](auto method, auto params) { return ask(method, params); },
                  .cancelled = context.cancelled,
                  .track_dependencies = job.track_dependencies} {}

  void run() {
    try {
      context_.emit(Answer{reply()});
    } catch (const Error &error) {
      context_.emit(Failure{std::string(stage_), error.what()});
    }
  }

 private:
  Json reply() {
    const auto &[api, description] = described_plugin();
    context_.emit(description);
    if (job_.method == "describe") return {};

    const JsonView config_schema = description.config_schema();
    if (job_.config.values.size() > 0 || config_schema["required"].exists()) {
      stage_ = "its configuration is wrong";
      job_.config.check(
          Schema(config_schema.exists() ? Json(config_schema) : Json::object({{"additionalProperties", false}})));
    }
    const bool contributes = job_.method == "contribute";
    if (contributes && description.section().empty()) return {};

    Json request = job_.places.as_request();
    request.add("config", job_.config.values);
    request.add("params", job_.params);
    Json value = call(*api, job_.method, compact_json(request));
    if (contributes && description.schema().exists() && !value.is_null())
      require_valid(Schema(Json(description.schema())), value, "its reply");
    return value;
  }

  const Plugin &described_plugin() {
    static std::mutex mutex;
    static std::map<std::string, Plugin> plugins;
    const std::scoped_lock lock(mutex);
    Plugin &plugin = plugins[job_.plugin];
    if (plugin.api == nullptr) plugin.api = &load_plugin(job_.plugin);
    if (plugin.description.whole.is_null()) {
      Json description = call(*plugin.api, "describe", "{}");
      // The tests check the bundled descriptions, which cannot change afterwards.
      if (!job_.is_bundled) require_valid(Schema(embedded::describe_schema), description, "its description");
      plugin.description = {std::move(description)};
    }
    return plugin;
  }

  Json call(const cowork_plugin_api &api, std::string_view method, std::string_view request) {
    stage_ = "it failed";
    const Reply reply = call_plugin(api, method, request, services_);
    if (reply.status == COWORK_NO_SUCH_METHOD && is_one_of(method, {"diagnose", "details"})) return Json::array();
    if (reply.status == COWORK_NO_SUCH_METHOD) throw Error("it has no method \"", method, '"');
    // The provider has said why.
    if (errors_.size() > 1 && errors_.back().ends_with(" gave no answer")) errors_.pop_back();
    if (reply.status != COWORK_DONE)
      throw Error(errors_.empty() ? "it failed without saying why" : join(errors_, "; "));
    for (const auto &error : errors_) context_.emit(Report::warning(error));
    errors_.clear();

    stage_ = "its reply is not valid";
    if (!reply.text) throw Error("it gave no reply to \"", method, '"');
    if (!job_.is_bundled && reply.text->size() > limits::plugin_reply_bytes) {
      throw Error("its reply is larger than the limit of ", size_text(limits::plugin_reply_bytes));
    }
    return at_place("its reply", [&] { return parse_json(*reply.text, {.max_depth = limits::plugin_reply_depth}); });
  }

  /// Errors are held back, to become the failure's detail.
  void relay(Event event) {
    const auto *report = std::get_if<Report>(&event);
    if (report == nullptr || report->level != Report::Level::error) {
      context_.emit(std::move(event));
    } else if (errors_.size() < limits::plugin_messages) {
      errors_.push_back(report->message.text());
    }
  }

  Reply ask(std::string_view method, std::string_view params) {
    std::optional<Job> job = context_.find_provider(method);
    if (!job) return {.status = COWORK_NO_SUCH_METHOD};
    auto parsed = try_parse_json(params.empty() ? "{}" : params);
    if (!parsed) {
      errors_.push_back(concat("its params for ", method, " are not valid JSON"));
      return {};
    }
    job->params = std::move(*parsed);

    Reply reply;
    const auto take = [&](Event event) {
      if (const auto *answer = std::get_if<Answer>(&event)) {
        reply = {COWORK_DONE, compact_json(answer->value)};
      } else if (const auto *failure = std::get_if<Failure>(&event)) {
        errors_.push_back(failure->detail);
      } else if (!std::holds_alternative<Description>(event)) {
        // What the provider lacks or rests on, the asker does too.
        context_.emit(std::move(event));
      }
    };
    run_job(*job, {.emit = take, .find_provider = [](auto) { return std::nullopt; }, .cancelled = context_.cancelled});
    return reply;
  }

  const Job &job_;
  const JobContext &context_;
  CallServices services_;
  std::string_view stage_ = "it could not be loaded";
  std::vector<std::string> errors_;
};

}  // namespace

void run_job(const Job &job, const JobContext &context) { JobRun(job, context).run(); }

}  // namespace cowork
