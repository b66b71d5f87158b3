# The .tar.gz and the .deb.

set(CPACK_PACKAGE_NAME hip-lessons-${HIP_LESSONS_SELECTED})
set(CPACK_PACKAGE_FILE_NAME
    "${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_VENDOR "The hip-lessons authors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(built_for "the ${HIP_LESSONS_SELECTED} backend")
if(HIP_LESSONS_BUILT_ARCHS)
  list(JOIN HIP_LESSONS_BUILT_ARCHS ", " archs)
  string(APPEND built_for " (${archs})")
endif()
set(CPACK_PACKAGE_DESCRIPTION "The lessons, built for ${built_for}, with their sources and
documents, the hip-check command, and a CMake package for your own programs.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_MONOLITHIC_INSTALL ON)
# Whatever the packager's umask, everyone may read the result.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
# For Makefiles, CPack would first build every target, the tests included. For Ninja it builds
# nothing, and does not need Ninja.
set(CPACK_CMAKE_GENERATOR Ninja)
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
# The packages for the three backends hold the same files, so each replaces the others.
foreach(relation PROVIDES CONFLICTS REPLACES)
  set(CPACK_DEBIAN_PACKAGE_${relation} hip-lessons)
endforeach()
# dpkg-shlibdeps adds the shared libraries. hip-check also runs a compiler and binutils.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | clang, binutils")
if(HIP_LESSONS_CPU_CONTEXT_LIBRARY)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libboost-context-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.21), make")
if(MPI_CXX_FOUND)
  # Lesson 10 is started by mpirun, and hip-check compiles MPI programs with mpicxx.
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", openmpi-bin, libopenmpi-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "hipcc, libamdhip64-dev")

include(CPack)
