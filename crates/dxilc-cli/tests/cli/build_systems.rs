//! The CMake function.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::{DXILC, Folder, is_signed, repository, run};

const PROJECT: &str = r#"
cmake_minimum_required(VERSION 3.21)
project(app C)
include(Dxilc.cmake)
dxilc_add_shaders(loose SOURCES "uses header.hlsl" blur.hlsl PROFILE cs_6_0 FLAGS -DVALUE=2)
dxilc_add_shaders(embedded SOURCES blur.ll HEADERS)
add_executable(app app.c)
target_link_libraries(app PRIVATE embedded)
"#;

#[test]
#[ignore = "needs clang, CMake, Ninja and a C compiler"]
fn touching_an_included_file_rebuilds_just_its_shaders() {
    let folder = Folder::new();
    folder.write("Dxilc.cmake", std::fs::read(repository("cmake/Dxilc.cmake")).unwrap());
    folder.write("CMakeLists.txt", PROJECT);
    folder.write("app.c", "#include <blur.h>\nint main(void) { return blur_dxil[0] != 'D'; }\n");
    folder.write("common.h", "RWBuffer<int> Out;\n");
    let shader = "#include \"common.h\"\n[numthreads(1, 1, 1)] void main() { Out[0] = VALUE; }\n";
    folder.write("uses header.hlsl", shader);

    let dxilc = format!("-DDXILC_EXECUTABLE={DXILC}");
    run(folder.program("cmake", "-G Ninja -B build").arg(dxilc), 0);
    let build = || {
        let log = String::from_utf8(run(&mut folder.program("cmake", "--build build"), 0).stdout);
        let log = log.unwrap();
        let names = log.lines().filter_map(|line| Some(line.split_once("Compiling shader ")?.1));
        let mut names: Vec<_> = names.map(String::from).collect();
        names.sort();
        names
    };
    assert_eq!(build(), ["blur", "blur", "uses header"]);
    assert!(is_signed(&folder.read("build/loose/uses header.dxil")));
    run(&mut folder.program(folder.path("build/app").to_str().unwrap(), ""), 0);
    assert_eq!(build(), [""; 0]);

    let header = File::options().write(true).open(folder.path("common.h")).unwrap();
    header.set_modified(SystemTime::now() + Duration::from_secs(2)).unwrap();
    assert_eq!(build(), ["uses header"]);
}
