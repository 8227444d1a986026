# Finds MLIR, sets the flags that every target shares, and defines
# forall_library and forall_executable.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "forall-fuzz needs MLIR 22, but ${MLIR_DIR} holds "
    "${LLVM_PACKAGE_VERSION}. Point -DMLIR_DIR at lib/cmake/mlir of MLIR 22.")
endif()
list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(TableGen)
include(AddLLVM)
include(AddMLIR)

include_directories("${PROJECT_SOURCE_DIR}")
include_directories(SYSTEM
  "${PROJECT_BINARY_DIR}" ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
add_compile_options(-Wall -Wextra -Wno-unused-parameter
  -Wno-missing-field-initializers)
# Nearly every call goes into the shared libraries.
add_compile_options(-fno-plt)
if(FORALL_WERROR)
  add_compile_options(-Werror)
endif()

# MLIR's headers change layout with NDEBUG, so follow the library's own setting
# whatever the build type.
if(LLVM_ENABLE_ASSERTIONS)
  set(FORALL_ABI_FLAGS -UNDEBUG)
else()
  set(FORALL_ABI_FLAGS -DNDEBUG)
endif()
if(NOT LLVM_ENABLE_RTTI)
  list(APPEND FORALL_ABI_FLAGS -fno-rtti)
endif()
add_compile_options(${FORALL_ABI_FLAGS})

include(CheckLinkerFlag)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  check_linker_flag(CXX -fuse-ld=lld FORALL_HAVE_LLD)
  if(FORALL_HAVE_LLD)
    add_link_options(-fuse-ld=lld)
  endif()
endif()

add_library(ForallPch OBJECT "${PROJECT_SOURCE_DIR}/cmake/Pch.cpp")
target_precompile_headers(ForallPch PRIVATE "${PROJECT_SOURCE_DIR}/cmake/Pch.h")

# forall_library(NAME SOURCES file... [LINK library...])
function(forall_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC ${ARG_LINK} MLIR LLVM)
  target_precompile_headers(${name} REUSE_FROM ForallPch)
endfunction()

# forall_executable(NAME SOURCES file... [LINK library...])
function(forall_executable name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  target_precompile_headers(${name} REUSE_FROM ForallPch)
endfunction()

# forall_embed(FILE NAME): writes FILE.inc to this folder's build folder. It
# defines NAME as the text of FILE.
function(forall_embed file name)
  file(READ "${file}" text)
  get_filename_component(base "${file}" NAME)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(CONFIGURE OUTPUT "${base}.inc" @ONLY
    CONTENT "constexpr const char *@name@ = R\"embed(@text@)embed\";\n")
endfunction()

# forall_check_layers(LIBRARY...): fails if a library's folder includes a header
# of a folder that the library does not link, directly or through others.
function(forall_check_layers)
  foreach(library ${ARGN})
    set(allowed)
    set(linked ${library})
    while(linked)
      list(POP_FRONT linked next)
      if(next MATCHES "^Forall")
        get_target_property(folder ${next} SOURCE_DIR)
        file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${folder}")
        list(APPEND allowed ${folder})
        get_target_property(more ${next} LINK_LIBRARIES)
        list(APPEND linked ${more})
      endif()
    endwhile()
    list(JOIN allowed "|" allowed)
    get_target_property(folder ${library} SOURCE_DIR)
    file(GLOB_RECURSE files "${folder}/*.h" "${folder}/*.cpp")
    foreach(file ${files})
      file(STRINGS "${file}" includes REGEX "^#include \"")
      list(FILTER includes EXCLUDE REGEX "\"(llvm|llvm-c|mlir|${allowed})/")
      if(includes)
        message(SEND_ERROR "${file} uses what ${library} does not link: ${includes}")
      endif()
    endforeach()
  endforeach()
endfunction()
