# What the tarball holds: `cmake --install --component tarball`, after building
# the target forall-static.

# The project's libraries name the shared MLIR and LLVM, so take only their files.
add_executable(forall-static EXCLUDE_FROM_ALL tools/forall-static.cpp)
set(archives)
foreach(part ${FORALL_PARTS})
  list(APPEND archives $<TARGET_FILE:Forall${part}>)
  add_dependencies(forall-static Forall${part})
endforeach()
set_property(TARGET forall-static PROPERTY LINK_DEPENDS ${archives})
file(GLOB llvm_archives "${LLVM_LIBRARY_DIR}/libMLIR*.a" "${LLVM_LIBRARY_DIR}/libLLVM*.a")
find_library(FORALL_BOOST_CONTEXT libboost_context.a)
find_library(FORALL_ZLIB libz.a)
if(FORALL_BOOST_CONTEXT AND FORALL_ZLIB)
  list(APPEND archives "${FORALL_BOOST_CONTEXT}" "${FORALL_ZLIB}")
endif()
target_link_libraries(forall-static PRIVATE
  -Wl,--start-group ${archives} ${llvm_archives} "${FORALL_ZSTD}" -Wl,--end-group "${FORALL_Z3}")
# Debian has Z3 only as a shared library, so ci/package.sh adds one.
set_target_properties(forall-static PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../lib/forall-fuzz")

# A crash is known by the names of its frames, which only exported functions
# have. Export what the shared MLIR does, so that known issues match alike.
get_filename_component(test_ops "${FORALL_TILING_TEST_OPS}" NAME)
target_link_options(forall-static PRIVATE -s -static-libstdc++ LINKER:--gc-sections
  "LINKER:--export-dynamic-symbol=_ZN4mlir*" "LINKER:--export-dynamic-symbol=_ZNK4mlir*"
  "LINKER:--exclude-libs=${test_ops}")
file(CREATE_LINK forall-fuzz "${PROJECT_BINARY_DIR}/forall-opt" SYMBOLIC)

set(tarball COMPONENT tarball EXCLUDE_FROM_ALL)
install(PROGRAMS $<TARGET_FILE:forall-static> TYPE BIN RENAME forall-fuzz ${tarball})
install(PROGRAMS $<TARGET_FILE:forall-gpu-worker> $<TARGET_FILE:forall-coverage>
  TYPE BIN ${tarball})
install(FILES "${PROJECT_BINARY_DIR}/forall-opt" TYPE BIN ${tarball})
install(DIRECTORY corpus DESTINATION "${CMAKE_INSTALL_DATADIR}/forall-fuzz" ${tarball}
  PATTERN seeds EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION . ${tarball})
install(DIRECTORY docs DESTINATION . ${tarball})
install(PROGRAMS ci/common.sh ci/compilers.sh ci/gate.sh ci/gpu.sh DESTINATION ci ${tarball})
# So that the manual's commands find the cases where a checkout has them.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/tarball-links")
file(CREATE_LINK "${CMAKE_INSTALL_DATADIR}/forall-fuzz/corpus"
  "${PROJECT_BINARY_DIR}/tarball-links/corpus" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/tarball-links/corpus" DESTINATION . ${tarball})
install(FILES /usr/share/doc/libz3-4/copyright DESTINATION lib/forall-fuzz RENAME LICENSE.z3
  ${tarball} OPTIONAL)
