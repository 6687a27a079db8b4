add_library(cowork_sdk INTERFACE)
add_library(cowork::plugin ALIAS cowork_sdk)
target_include_directories(cowork_sdk INTERFACE include)

# Static, so that each program links only the parts, and so the libraries, that it uses.
file(GLOB sources CONFIGURE_DEPENDS base/*.cpp)
add_library(cowork_base STATIC ${sources})
target_include_directories(cowork_base PUBLIC .)
target_link_libraries(cowork_base PUBLIC cowork::plugin rapidjson Threads::Threads OpenSSL::Crypto
  PRIVATE tomlplusplus::tomlplusplus)

file(GLOB sources CONFIGURE_DEPENDS net/*.cpp)
add_library(cowork_net STATIC ${sources})
target_link_libraries(cowork_net PUBLIC cowork_base Poco::Net PRIVATE boost_dll)

add_library(tls MODULE net/tls/module.cpp)
target_link_libraries(tls PRIVATE Poco::NetSSL OpenSSL::SSL)
set_target_properties(tls PROPERTIES PREFIX "")
cowork_place(tls ${COWORK_PRIVATE_DIR})

# Shared, so that the host and the plugins open the database and derive each key once.
file(GLOB sources CONFIGURE_DEPENDS profile/*.cpp)
add_library(cowork_profile SHARED ${sources})
target_link_libraries(cowork_profile PUBLIC cowork_base SQLite::SQLite3)
set_target_properties(cowork_profile PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_options(cowork_profile PRIVATE LINKER:-Bsymbolic-functions)
cowork_place(cowork_profile ${COWORK_PRIVATE_DIR})

add_library(cowork_plugins STATIC
  plugins/discovery.cpp plugins/job.cpp plugins/library.cpp plugins/outcome.cpp plugins/worker.cpp)
target_link_libraries(cowork_plugins PUBLIC cowork_base PRIVATE boost_dll)
cowork_embed(cowork_plugins plugins/describe.schema.json)

add_executable(cowork-worker plugins/worker_main.cpp)
target_link_libraries(cowork-worker PRIVATE cowork_plugins)
cowork_place(cowork-worker ${COWORK_PRIVATE_DIR})

file(GLOB sources CONFIGURE_DEPENDS card/*.cpp)
file(GLOB schemas CONFIGURE_DEPENDS card/schemas/*.json)
add_library(cowork_card STATIC ${sources})
target_link_libraries(cowork_card PUBLIC cowork_plugins cowork_profile)
cowork_embed(cowork_card ${schemas})
