# A forall-fuzz with a dialect, an op's semantics and a family of its own.
cmake_minimum_required(VERSION 3.25)
project(demo-fuzz LANGUAGES C CXX)

find_package(ForallFuzz 0.1 REQUIRED CONFIG)

add_executable(demo-fuzz demo-fuzz.cpp)
target_link_libraries(demo-fuzz PRIVATE ForallFuzz::Driver)
