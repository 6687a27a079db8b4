find_package(Catch2 REQUIRED)
include(Catch)

# Test code is quicker to build than to optimise.
add_compile_options(-O0)
add_subdirectory(plugins)
# Tests alone may look into every folder.
include_directories(. ${PROJECT_SOURCE_DIR}/plugins ${PROJECT_SOURCE_DIR}/core/agents)

add_executable(mock-mcp mcp/mock_server.cpp)
target_link_libraries(mock-mcp PRIVATE cowork_base)

add_library(test_support STATIC support/cowork_database.cpp support/log_lines.cpp support/sockets.cpp support/test_profile.cpp)
target_link_libraries(test_support PUBLIC cowork_agents Poco::Net PRIVATE SQLite::SQLite3 OpenSSL::Crypto)
set(COWORK_SHARED_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH "Real inputs; the tests that need them are skipped without")
target_compile_definitions(test_support PRIVATE
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}" DATA_FOLDER="${COWORK_SHARED_DATA}")

add_library(fuzzed_parsers STATIC fuzz/parsers.cpp)
target_link_libraries(fuzzed_parsers PUBLIC cowork_plugins cowork_review skills-parts mcp-parts PRIVATE log_parts)
add_library(fuzz_entry OBJECT fuzz/main.cpp)
target_link_libraries(fuzz_entry PUBLIC fuzzed_parsers)
if(COWORK_FUZZ)
  add_executable(cowork-fuzz)
  target_link_libraries(cowork-fuzz PRIVATE fuzz_entry)
  target_link_options(cowork-fuzz PRIVATE -fsanitize=fuzzer)
endif()

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp cli/*.cpp agents/*.cpp review/*.cpp mcp/*_test.cpp)
# Only the portable build can take a folder for a Mac's disk.
add_library(mac_tests OBJECT EXCLUDE_FROM_ALL macos/rules_test.cpp)
target_link_libraries(mac_tests PRIVATE test_support Catch2::Catch2)
add_executable(cowork-tests support/main.cpp support/mock_http.cpp ${sources})
target_link_libraries(cowork-tests PRIVATE test_support fuzzed_parsers cowork_card estimator-parts model-pricing-parts
  Poco::NetSSL OpenSSL::SSL OpenSSL::Crypto PkgConfig::zstd Catch2::Catch2)
foreach(target cowork-tests mac_tests)
  target_compile_definitions(${target} PRIVATE CATCH_MAJOR=${Catch2_VERSION_MAJOR})
endforeach()
if(COWORK_PORTABLE)
  target_link_libraries(cowork-tests PRIVATE mac_tests)
endif()
add_dependencies(cowork-tests product renew-prices mock-mcp test_plugins)

if(APPLE)
  set(here "~[linux]")
endif()
set(properties SKIP_RETURN_CODE 4 TIMEOUT 900)
catch_discover_tests(cowork-tests TEST_SPEC "[threads]${here}" PROPERTIES ${properties} LABELS threads)
catch_discover_tests(cowork-tests TEST_SPEC "[uninstrumented]${here}" PROPERTIES ${properties} LABELS uninstrumented)
catch_discover_tests(cowork-tests TEST_SPEC "~[threads]~[uninstrumented]${here}" PROPERTIES ${properties})

file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(cowork-bench ${sources})
target_link_libraries(cowork-bench PRIVATE test_support)
add_dependencies(cowork-bench product mock-mcp test_plugins)
