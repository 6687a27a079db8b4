include_directories(.)

file(GLOB sources CONFIGURE_DEPENDS views/*.cpp)
file(GLOB texts CONFIGURE_DEPENDS views/*.css views/*.js)
add_library(views STATIC ${sources})
target_link_libraries(views PUBLIC cowork_card PRIVATE Poco::Foundation)
cowork_embed(views ${texts})

file(GLOB sources CONFIGURE_DEPENDS http/*.cpp)
list(FILTER sources EXCLUDE REGEX "/address\\.cpp$")
cowork_module(web ${sources} LINKING views cowork_net)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp commands/*.cpp)
file(GLOB texts CONFIGURE_DEPENDS templates/*.in)
add_executable(cowork-host main.cpp http/address.cpp ${sources})
target_link_libraries(cowork-host PRIVATE views cowork_net Poco::Util)
cowork_embed(cowork-host ${texts})
cowork_place(cowork-host bin)
