find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Poco REQUIRED COMPONENTS Foundation Net NetSSL Util)
find_package(PkgConfig REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(systemd IMPORTED_TARGET libsystemd>=245)

# Every run needs SHA-256 and few need the rest of OpenSSL, which is slow to load. A static library gives only that part.
cmake_path(GET OPENSSL_CRYPTO_LIBRARY PARENT_PATH openssl_folder)
find_library(SHA256_LIBRARY NAMES libcrypto.a crypto HINTS "${openssl_folder}" REQUIRED)
add_library(sha256 INTERFACE)
target_include_directories(sha256 SYSTEM INTERFACE "${OPENSSL_INCLUDE_DIR}")
target_link_libraries(sha256 INTERFACE "${SHA256_LIBRARY}")
target_link_options(sha256 INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,libcrypto.a>)

# Its headers hold all of it, and that is one library fewer to load.
add_library(toml_headers INTERFACE)
target_include_directories(toml_headers SYSTEM INTERFACE $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

add_library(boost_dll INTERFACE)
target_compile_definitions(boost_dll INTERFACE BOOST_DLL_USE_STD_FS)
target_link_libraries(boost_dll INTERFACE Boost::headers ${CMAKE_DL_LIBS})

find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)

# RapidJSON 1.1.0 has faults that later versions mended, so the build uses a copy with those changes.
set(mended "${PROJECT_BINARY_DIR}/mended")
file(COPY "${RAPIDJSON_INCLUDE_DIR}/rapidjson" DESTINATION "${mended}" REGEX "/(document|reader|stack|writer)\\.h$" EXCLUDE)
function(mend_rapidjson header from to)
  file(READ "${RAPIDJSON_INCLUDE_DIR}/rapidjson/${header}" text)
  string(REPLACE "${from}" "${to}" text "${text}")
  file(WRITE "${mended}/draft" "${text}")
  file(COPY_FILE "${mended}/draft" "${mended}/rapidjson/${header}" ONLY_IF_DIFFERENT)
endfunction()
# An unused operator assigns to a const member, which GCC 14 and clang 19 refuse.
mend_rapidjson(document.h "{ s = rhs.s; length = rhs.length; }" "= delete;")
# Adding to a null pointer is undefined.
mend_rapidjson(internal/stack.h "(stackTop_ + sizeof(T) * count > stackEnd_)" "(sizeof(T) * count > size_t(stackEnd_ - stackTop_))")
# Its vector code takes 0x19 for the last control character.
mend_rapidjson(reader.h "0x19, 0x19" "0x1F, 0x1F")
mend_rapidjson(writer.h "0x19, 0x19" "0x1F, 0x1F")
add_library(rapidjson INTERFACE)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_definitions(rapidjson INTERFACE RAPIDJSON_SSE2)
endif()
target_include_directories(rapidjson SYSTEM INTERFACE "${mended}")
