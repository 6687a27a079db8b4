#include "support/catch.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

std::string quoted(const Path &path) { return shell_word(path.native()); }

void succeed(const TestProfile &profile, const std::string &script) {
  const Run run = profile.shell(script);
  CAPTURE(script, run.out.substr(run.out.size() - std::min<size_t>(run.out.size(), 3000)), run.errors);
  REQUIRE(run.status == 0);
}

/// A reader can paste the blocks marked `sh` as they are. Those marked `console` have commands and their output.
std::string blocks_in(const Path &page, std::string_view mark) {
  const std::string text = contents(source_folder() / page);
  std::string script;
  bool inside = false;
  for (const auto line : split(text, '\n')) {
    if (inside && line != "```") script += concat(line, '\n');
    if (line.starts_with("```")) inside = line == concat("```", mark);
  }
  return script;
}

/// With the tools that built this tree, and the built product first on PATH.
struct Workshop : TestProfile {
  Workshop() {
    environment["PATH"] += concat(':', tool("cmake").parent_path());
    // Relative, since the shell splits pkg-config's output at any space in a path.
    std::filesystem::create_symlink(build_folder(), root / "sdk");
    environment["PKG_CONFIG_PATH"] = "sdk/share/pkgconfig";
  }
};

}  // namespace

TEST_CASE("the work tree installs anywhere and a new plugin built against it reaches the card", "[uninstrumented]") {
  Workshop profile;
  for (const auto *part : {"CMakeLists.txt", "README.md", "CHANGELOG.md", "LICENSE", "cmake", "core", "docs",
                           "examples", "host", "packaging", "plugins"})
    profile.copy_in(source_folder() / part, profile.root / "source" / part);
  succeed(profile,
          "cmake -S source -B build -DCMAKE_BUILD_TYPE=None && cmake --build build --parallel $(getconf "
          "_NPROCESSORS_ONLN)\n"
          "cmake --install build --prefix first && rm -rf build source && mv first moved");
  profile.environment["PATH"].insert(0, concat(profile.root, "/moved/bin:"));
  succeed(profile,
          "cowork-host plugins new greeter | grep '^  ' | bash -e\n"
          "grep -q \"$PWD/moved\" greeter/build/CMakeCache.txt\n"
          "cowork-host plugins install greeter/build/greeter.so\n"
          "cowork-host agent-card publish on");
  CHECK_THAT(profile.shell("cowork-host agent-card").out, says("Hello from greeter"));
  Running server(profile.launch_other(profile.root / "moved/bin/cowork-host", {"serve", "--port", "0"}));
  const auto port = static_cast<uint16_t>(std::stoi(server.await_error("listening at http://127.0.0.1:")));
  CHECK(eventually([&] { return contains(request(port).body, "Hello from greeter"); }));
}

TEST_CASE("the packages hold a product that runs", "[uninstrumented][linux]") {
  const Workshop profile;
  profile.add_skill("packaged");
  succeed(profile,
          concat("cpack --config ", quoted(build_folder() / "CPackConfig.cmake"), " -B out\n",
                 "dpkg-deb -x out/*.deb deb && mkdir tar && tar -xzf out/*.tar.gz -C tar --strip-components 1"));
  for (const auto *prefix : {"deb/usr", "tar"}) {
    CHECK_THAT(profile.run_other(profile.root / prefix / "bin/cowork-host", {"agent-card"}).out, says("Does packaged"));
    CHECK_THAT(contents(profile.root / prefix / "share/man/man1/cowork-host.1"), says("tasks backtest"));
  }
  CHECK_THAT(profile.shell("dpkg-deb -f out/*.deb Depends").out,
             says("libpoconetssl") && says("libsqlite3") && says("libyaml") && says("libsimdjson"));
}

TEST_CASE("the documented commands run", "[uninstrumented]") {
  const Workshop profile;
  profile.copy_in(source_folder() / "examples/demo");
  std::filesystem::remove_all(profile.folder / "cowork-host/state");
  const std::string page =
      GENERATE("README.md", "docs/agents.md", "docs/card.md", "docs/skills.md", "docs/profile.md", "docs/config.md",
               "docs/serving.md", "docs/estimates.md", "docs/history.md", "docs/prices.md", "docs/review.md",
               "docs/connectors.md", "docs/importing.md", "docs/plugins.md", "docs/vetting.md", "docs/signing.md");
  const std::string port = concat(free_port());
  profile.configure(contents(profile.folder / "cowork-host/config.toml") + "[server]\nport = " + port);
  const std::string script =
      replace_all(replace_all(blocks_in(page, "sh"), "scripts/run", "cowork-host"), "18790", port);
  REQUIRE_THAT(script, says("cowork-host"));
  succeed(profile, script);
}

TEST_CASE("the output in the README is real") {
  TestProfile profile;
  profile.environment.erase("COWORK_USER_DATA_DIR");
  profile.copy_in(source_folder() / "examples", profile.root / "examples");
  const std::string shown = blocks_in("README.md", "console");
  REQUIRE_THAT(shown, says("$ cowork-host agents") && says("$ cowork-host review") && says("$ cowork-host tasks plan"));
  std::string output;
  for (const std::string_view line : split(shown, '\n')) {
    if (line.starts_with("$ ")) {
      output = profile.shell(std::string(line.substr(2))).out;
    } else {
      CHECK_THAT(output, says(concat(line, '\n')));
    }
  }
}

TEST_CASE("each shell completes words and options and their values") {
  const TestProfile profile;
  const std::string shell = GENERATE("bash", "zsh", "fish");
  if (!available(find_program(shell, profile.environment.at("PATH")).has_value(), shell)) return;
  const auto complete = [&](const std::string &line) {
    std::string script = "cowork-host completion fish | source; complete -C 'cowork-host " + line + '\'';
    const std::string words = "(cowork-host " + line + (line.ends_with(' ') ? "'')" : ")");
    if (shell == "bash")
      script = "source <(cowork-host completion bash); COMP_WORDS=" + words +
               "; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _cowork_host; echo ${COMPREPLY[@]}";
    if (shell == "zsh")
      script = "compdef() {}; compadd() { echo $@ }; source <(cowork-host completion zsh); words=" + words +
               "; CURRENT=$#words; PREFIX=$words[-1]; _cowork-host";
    return profile.run_other(tool(shell), {"-c", script}).out;
  };
  CHECK_THAT(complete("--profile x tasks "), says("backtest") && !says("refresh"));
  CHECK_THAT(complete("agent-card publish "), says("status"));
  CHECK_THAT(complete("agent-card keygen --alg "), says("EdDSA") && !says("--strict"));
  CHECK_THAT(complete("serve --l"), says("--live"));
}

}  // namespace cowork::test
