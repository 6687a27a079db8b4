add_library(cowork_sdk INTERFACE)
add_library(cowork::plugin ALIAS cowork_sdk)
target_include_directories(cowork_sdk INTERFACE include)

# Static, so that each program links only the parts, and so the libraries, that it uses.
cowork_layer(base STATIC EXCEPT base/table_to_header.cpp base/system/linux.cpp base/system/portable.cpp)
target_sources(cowork_base PRIVATE base/system/$<IF:$<BOOL:${COWORK_PORTABLE}>,portable,linux>.cpp)
target_link_libraries(cowork_base PUBLIC cowork::plugin rapidjson Threads::Threads
  PRIVATE toml_headers Poco::Foundation boost_dll sha256)

# Never linked. It gives the linter a command for the file that this build leaves out.
add_library(other_system OBJECT EXCLUDE_FROM_ALL base/system/$<IF:$<BOOL:${COWORK_PORTABLE}>,linux,portable>.cpp)
target_link_libraries(other_system PRIVATE cowork_base)

add_executable(table-to-header base/table_to_header.cpp)
target_link_libraries(table-to-header PRIVATE cowork_base)

cowork_layer(net STATIC)
target_link_libraries(cowork_net PUBLIC cowork_base Poco::Net)
cowork_module(tls net/tls/module.cpp LINKING Poco::NetSSL OpenSSL::SSL OpenSSL::Crypto)

cowork_layer(setup STATIC)
target_link_libraries(cowork_setup PUBLIC cowork_base)

# Shared, so that the host and the plugins open a database and derive each key once.
file(GLOB log_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" agents/logs/*.cpp agents/*/log_format.cpp)
cowork_layer(agents SHARED EXCEPT ${log_sources} agents/cowork/sqlite/read_only_vfs.cpp)
target_link_libraries(cowork_agents PUBLIC cowork_setup PRIVATE Poco::Foundation PkgConfig::yaml Boost::headers)
set_target_properties(cowork_agents PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_options(cowork_agents PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)
cowork_place(cowork_agents ${COWORK_PRIVATE_DIR})

add_library(log_parts OBJECT ${log_sources})
target_include_directories(log_parts PUBLIC $<TARGET_PROPERTY:cowork_agents,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(log_parts PUBLIC cowork_setup simdjson::simdjson PkgConfig::zstd)
cowork_module(logs LINKING log_parts)

cowork_module(sqlite agents/cowork/sqlite/module.cpp agents/cowork/sqlite/read_only_vfs.cpp LINKING SQLite::SQLite3)
cowork_module(ciphers agents/cowork/ciphers/module.cpp LINKING OpenSSL::Crypto)
if(systemd_FOUND)
  cowork_module(keyring agents/cowork/keyring/module.cpp LINKING PkgConfig::systemd)
elseif(NOT APPLE)
  message(WARNING "libsystemd was not found, so this build cannot read settings that the keyring seals.")
endif()

cowork_layer(kit STATIC)
target_link_libraries(cowork_kit PUBLIC cowork_agents)

cowork_layer(plugins STATIC EXCEPT plugins/worker_main.cpp)
target_link_libraries(cowork_plugins PUBLIC cowork_setup PRIVATE boost_dll)

add_executable(cowork-worker plugins/worker_main.cpp)
target_link_libraries(cowork-worker PRIVATE cowork_plugins)
cowork_place(cowork-worker ${COWORK_PRIVATE_DIR})

cowork_layer(review STATIC)
target_link_libraries(cowork_review PUBLIC cowork_agents)

cowork_layer(card STATIC)
target_link_libraries(cowork_card PUBLIC cowork_plugins cowork_review)
cowork_module(keys card/keys/module.cpp LINKING OpenSSL::Crypto cowork_card)
