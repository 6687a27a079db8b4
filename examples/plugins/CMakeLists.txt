cmake_minimum_required(VERSION 3.22)
project(cowork-host-examples LANGUAGES C CXX)

if(NOT TARGET cowork::plugin)
  find_package(cowork-host REQUIRED)
endif()
cowork_add_plugin(hardware hardware.c)
cowork_add_plugin(team-tools team-tools.cpp)
target_compile_features(team-tools PRIVATE cxx_std_17)
