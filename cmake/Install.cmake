# What `cmake --install` and the .deb hold: the tools, the known issues with
# their reproducers, the manual, and the package for find_package(ForallFuzz).

include(CMakePackageConfigHelpers)

set(headers "${CMAKE_INSTALL_INCLUDEDIR}/forall-fuzz")
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/ForallFuzz")

install(TARGETS forall-fuzz forall-opt forall-gpu-worker)
install(TARGETS forall-coverage DESTINATION "${CMAKE_INSTALL_BINDIR}")
install(DIRECTORY corpus DESTINATION "${CMAKE_INSTALL_DATADIR}/forall-fuzz"
  PATTERN seeds EXCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(FORALL_PARTS Campaign Check Commands Compiler Core Device Generators Oracles Report
  Sources Store System Targets Triage)
foreach(part ${FORALL_PARTS})
  set_target_properties(Forall${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS Forall${part} EXPORT ForallFuzz INCLUDES DESTINATION "${headers}")
endforeach()
install(DIRECTORY campaign check compiler core generators oracles report sources store
  targets tools triage
  DESTINATION "${headers}" FILES_MATCHING PATTERN "*.h")
install(DIRECTORY "${PROJECT_BINARY_DIR}/compiler" DESTINATION "${headers}"
  FILES_MATCHING PATTERN "*.h.inc" PATTERN CMakeFiles EXCLUDE)
install(EXPORT ForallFuzz NAMESPACE ForallFuzz:: FILE ForallFuzzTargets.cmake
  DESTINATION "${package}")
configure_package_config_file(cmake/ForallFuzzConfig.cmake.in ForallFuzzConfig.cmake
  INSTALL_DESTINATION "${package}" PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(ForallFuzzConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/ForallFuzzConfig.cmake"
  "${PROJECT_BINARY_DIR}/ForallFuzzConfigVersion.cmake"
  DESTINATION "${package}")

# A copy, so that the build folder works even with the checkout gone.
file(GLOB_RECURSE corpus CONFIGURE_DEPENDS corpus/*.mlir corpus/*.yaml)
add_custom_command(OUTPUT corpus/stamp DEPENDS ${corpus} VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/corpus" corpus
  COMMAND "${CMAKE_COMMAND}" -E touch corpus/stamp
  COMMENT "Copying the corpus")
add_custom_target(ForallCorpus DEPENDS corpus/stamp)
add_dependencies(forall-fuzz ForallCorpus)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The forall-fuzz project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Differential testing of scf.forall fusion in MLIR")
set(CPACK_PACKAGE_DESCRIPTION "Generates programs with scf.forall loops, fuses them, and compares
the result with an interpreter's run of the original.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mlir-22-tools")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libmlir-22-dev, llvm-22-dev, clang-22, clang-tools-22, libboost-context-dev, libzstd-dev, libz3-dev")
include(CPack)
