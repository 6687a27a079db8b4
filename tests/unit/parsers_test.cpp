#include "fuzz/parsers.hpp"

#include "agents/front_matter.hpp"
#include "base/base64.hpp"
#include "base/ip_address.hpp"
#include "base/iso_time.hpp"
#include "base/unicode.hpp"
#include "cowork/locate.hpp"
#include "net/web_address.hpp"
#include "support/catch.hpp"

namespace cowork::test {

TEST_CASE("a SKILL.md header is read as people write it") {
  const std::string text = GENERATE(
      "---\ndescription: Use when: asked\n---\n", "\xEF\xBB\xBF---\ndescription: 'Use when: asked'\n---",
      "---\ndescription: >-\n  Use when:\n  asked\n---\n", "\n---  \r\ndescription: \"Use when: asked\"\r\n---\r\n\xFF",
      "---\nname: @odd\ndescription: |\n  Use when:\n  asked\n---\n", "---\ndescription: Use when:\n  asked\n---\n",
      "---\nmetadata:\n  description: no\ndescription: \"Use\\twhen: asked\" # note\n---\n");
  CHECK(clip(read_front_matter(text)["description"]) == "Use when: asked");
}

TEST_CASE("a description that YAML would shorten is noticed") {
  CHECK(read_front_matter("---\ndescription: Fix bug #12 today\n---\n").cut_by_comment);
  CHECK_FALSE(read_front_matter("---\ndescription: Fix bugs # a note\n---\n").cut_by_comment);
  CHECK(read_front_matter("---\ndescription: [TODO: fill in]\n---\n")["description"] == "[TODO: fill in]");
}

TEST_CASE("a SKILL.md with no usable header is refused with the cause") {
  CHECK_THROWS_WITH(read_front_matter("# Title\n---\na: b\n---\n"), says("does not start with a header"));
  CHECK_THROWS_WITH(read_front_matter("---\nname: a\n"), says("no closing ---"));
  CHECK_THROWS_WITH(read_front_matter("---\nname: caf\xE9\n---\n"), says("line 2 is not UTF-8"));
  CHECK_THROWS_WITH(read_front_matter("---\nname: a\nname: b\n---\n"), says("twice"));
  CHECK_THROWS_WITH(read_front_matter("---\na: " + std::string(500, '[') + "\n---\n"), says("nested deeper"));
}

TEST_CASE("ISO times are read with their offsets and nothing ambiguous is") {
  const auto text = GENERATE("2026-10-15T08:30:00Z", "2026-10-15T10:30:00.000+02:00", "2026-10-15 08:30",
                             "2026-10-15T10:30+02:00", "2026-10-15T08:30:00.0004Z", "2026-10-15T03:00:00-0530");
  CHECK(parse_iso_time(text) == 1792053000000);
  for (const auto *bad : {"01/02/2026", "01-02-26", "2026-02-30", "2026-10-15T08:30:00 CEST", ""})
    CHECK_FALSE(parse_iso_time(bad));
}

TEST_CASE("profile ids are spelt as CoWork spells them") {
  CHECK(cowork_os::normalised_profile_id("  My Work/../Team! ") == "my-work-..-team");
  CHECK(cowork_os::normalised_profile_id("..") == "default");
  CHECK(cowork_os::normalised_profile_id(std::string(70, 'a')).size() == 64);
}

TEST_CASE("releases compare by number and a candidate counts as its release") {
  CHECK(is_after("0.10.0", "0.5.51"));
  CHECK(is_after("", "0.5.51"));
  for (const auto *release : {"0.5.9", "0.5.51", "0.5.51-rc.1", "0.5.51+build7"})
    CHECK_FALSE(is_after(release, "0.5.51"));
}

TEST_CASE("a URL keeps its escapes and a reference stays on its origin") {
  const WebAddress address = WebAddress::parse("HTTPS://Example.com/a%2Fb/c d?x=1#part");
  CHECK(address.origin() + address.target == "https://example.com/a%2Fb/c%20d?x=1");
  CHECK(address.resolve("post?s=http://other").target == "/a%2Fb/post?s=http://other");
  CHECK(address.resolve("./x/../../../y//z/.?a=/../").target == "/y//z/?a=/../");
  CHECK(address.resolve("//other:1/x").origin() == "https://other:1");
  CHECK_THROWS_WITH(address.resolve("file:///etc/passwd"), says("must start with https://"));
}

TEST_CASE("the fuzzing corpus still runs clean") {
  size_t seeds = 0;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(source_folder() / "tests/fuzz/corpus")) {
    if (entry.is_directory()) continue;
    CAPTURE(entry.path());
    const bool accepted = run_parser(entry.path().parent_path().filename().native(), contents(entry.path()));
    if (!entry.path().filename().native().starts_with("seed")) continue;
    CHECK(accepted);
    ++seeds;
  }
  CHECK(seeds >= 5);
}

TEST_CASE("versions are ordered by their numbers") {
  const std::vector<std::string_view> rising = {"0.5.9", "0.5.51", "0.10", "0.10.0", "1.0.0", "local"};
  CHECK(std::ranges::is_sorted(rising, is_lower_version));
  CHECK(std::ranges::adjacent_find(rising, std::not_fn(is_lower_version)) == rising.end());
}

TEST_CASE("a network holds only its own addresses") {
  const auto [network, inside, outside] = GENERATE(table<std::string, std::string, std::string>({
      {"172.16.0.0/12", "172.31.255.255", "172.32.0.0"},
      {"10.1.2.3", "10.1.2.3", "10.1.2.4"},
      {"0.0.0.0/0", "8.8.8.8", "::1"},
      {"fc00::/7", "fd00::1", "fe00::"},
      {"127.0.0.0/8", "127.0.0.1", "127.example.com"},
  }));
  CHECK(network_holds(network, inside));
  CHECK_FALSE(network_holds(network, outside));
  CHECK_FALSE(network_holds(inside + "/129", inside));
}

TEST_CASE("base64 is read whole or not at all") {
  for (const std::string_view bytes : {"", "a", "ab", "abc", "\xFF\xFE\xFD\xFC"}) {
    CHECK(from_base64(to_base64(bytes)) == bytes);
    CHECK(from_base64url(to_base64url(bytes)) == bytes);
  }
  for (const std::string_view text : {"YQ", "Y!==", "YQ==YQ==", "Y===", "YW\nJ"}) CHECK_FALSE(from_base64(text));
}

}  // namespace cowork::test
