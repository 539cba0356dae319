# What `cmake --install` and the Debian package hold.

# The program finds its data by the path from here to there: see data_folder().
install(TARGETS weft)
set(data ${CMAKE_INSTALL_DATADIR})
install(DIRECTORY ../docs ../editors ../examples ../machines ../models DESTINATION ${data}/weft)
install(FILES ../CHANGELOG.md ../LICENSE ../README.md DESTINATION ${data}/weft)
install(FILES ../LICENSE DESTINATION ${data}/doc/weft RENAME copyright)
install(FILES ${PROJECT_BINARY_DIR}/weft.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES weft.bash DESTINATION ${data}/bash-completion/completions RENAME weft)
install(FILES weft.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh looks in one folder under /usr, and in another under /usr/local.
install(FILES weft.zsh DESTINATION ${data}/zsh/site-functions RENAME _weft)
install(FILES weft.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _weft)

# The libraries, for find_package(weft).
foreach(part IN ITEMS lts explorer properties)
  set_target_properties(weft_${part} PROPERTIES EXPORT_NAME ${part})
  target_compile_features(weft_${part} INTERFACE cxx_std_20)
  install(TARGETS weft_${part} EXPORT weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft)
  install(DIRECTORY ../${part} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft FILES_MATCHING PATTERN *.h
    PATTERN mpi EXCLUDE)
endforeach()
include(CMakePackageConfigHelpers)
configure_file(weft-config.cmake.in weft-config.cmake @ONLY)
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT weft NAMESPACE weft:: FILE weft-targets.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weft-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/weft-config-version.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The weft authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "model checker for protocols and hardware")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "weft explores every state of a model, in its own language or in Murphi, and\nverifies it or shows the shortest counterexample.")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(MPI_FOUND)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openmpi-bin)
endif()
# Only a program that embeds weft needs these.
file(READ ${CMAKE_CURRENT_BINARY_DIR}/weft-config.cmake config)
string(REGEX MATCHALL "[a-z0-9-]+-dev" for_embedding "${config}")
list(JOIN for_embedding ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
include(CPack)
