#!/usr/bin/env bash
# check_snippets.sh core|mpi|fortran: the manual's code compiles against the installed package. The
# groups are tested apart because a build may lack MPI or Fortran.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../package/common.sh"
group=$1

# Each snippet becomes a file PAGE-LINE.LANGUAGE, so that an error says where it is.
mkdir snippets
for page in "$SOURCE_DIR"/{README.md,docs/*.md}; do
  awk -v page="$(basename "$page" .md)" '
    /^```/ { file = /^```(c|cuda|cmake|fortran)$/ ? "snippets/" page "-" NR "." substr($0, 4) : ""
             if (!file && !/^```(sh|make)?$/) { print page ": no test compiles " $0; exit 1 }
             next }
    file { print >file }' "$page"
done

group_of() {
  if grep -qE 'fnvector_cuda_mod|fnveccuda_mod' "$1"; then
    echo fortran
  elif grep -qE 'mpi_vector\.h|Gnomon::mpi' "$1"; then
    echo mpi
  else
    echo core
  fi
}

# The parameters are all that a snippet may use without declaring it. They have SUNDIALS's usual
# names, so a reader knows them.
as_function_body() {
  printf '#include <%s>\n' cvode/cvode.h nvector/nvector_cuda.h sunlinsol/sunlinsol_spgmr.h
  sed -n '/^#include/p' "$1"
  echo 'void snippet(SUNContext sunctx, void* cvode, CVRhsFn rhs, N_Vector y, sunindextype n,'
  echo '             cudaStream_t stream) {{'
  sed '/^#include/d' "$1"
  echo '}}'
}

# make_project FOLDER LANGUAGES: the rest of its CMakeLists.txt is the standard input.
make_project() {
  mkdir -p "$1"
  { printf 'cmake_minimum_required(VERSION 3.22)\nproject(Snippet %s)\n' "$2"; cat; } >"$1/CMakeLists.txt"
}

check_cmake() {
  local project=${1%.cmake} language=C
  [[ $group != fortran ]] || language=Fortran
  make_project "$project" "$language" <"$1"
  cp "$SOURCE_DIR/examples/first_program.c" "$project/main.c"
  cp "$SOURCE_DIR/fortran/example/logistic.F90" "$project"
  if grep -q FetchContent "$1"; then
    # The test fetch_content builds the library in this way, which takes minutes.
    cmake -S "$project" -B "$project/build" -DFETCHCONTENT_SOURCE_DIR_GNOMON="$SOURCE_DIR"
  else
    printf 'enable_testing()\nadd_test(NAME run COMMAND %s)\n' \
      "$(grep -oP 'add_executable\(\K\w+' "$1")" >>"$project/CMakeLists.txt"
    run_c_project "$project" "$project/build" -DCMAKE_PREFIX_PATH="$INSTALLED"
  fi
}

mkdir sources
for snippet in snippets/*; do
  [[ $(group_of "$snippet") == "$group" ]] || continue
  copy=sources/$(basename "${snippet%.*}")
  case $snippet in
    *.c) as_function_body "$snippet" >"$copy.c" ;;
    *.cuda) cp "$snippet" "$copy.cu" ;;
    *.fortran) cp "$snippet" "$copy.F90" ;;
    *.cmake) check_cmake "$snippet" ;;
  esac
done

case $group in
  core) languages='C CUDA' component=blocks ;;
  mpi) languages=C component=mpi ;;
  fortran) languages=Fortran component=fnveccuda_mod ;;
esac
# CMake refuses a library with no sources, so this also fails if no snippet was found.
make_project sources "$languages" <<END
find_package(Gnomon REQUIRED COMPONENTS $component)
file(GLOB sources *.c *.cu *.F90)
add_library(snippets OBJECT \${sources})
target_link_libraries(snippets PRIVATE Gnomon::$component)
END
cmake -S sources -B build -DCMAKE_PREFIX_PATH="$INSTALLED" -DCMAKE_Fortran_FLAGS=-fimplicit-none \
  -DCMAKE_C_FLAGS='-Wall -Werror -Wno-unused-variable' --no-warn-unused-cli
cmake --build build
