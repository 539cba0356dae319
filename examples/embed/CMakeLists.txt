cmake_minimum_required(VERSION 3.25)
project(spin_lock LANGUAGES CXX)

find_package(weft 0.1 REQUIRED)

add_executable(spin_lock spin_lock.cpp)
target_link_libraries(spin_lock PRIVATE weft::explorer weft::properties)
