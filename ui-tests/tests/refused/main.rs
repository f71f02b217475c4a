//! Safe code that would be unsound if it compiled. These are no everyday mistakes, so the manual
//! does not list them.

#[test]
fn unsound_code_is_refused() {
    trybuild::TestCases::new().compile_fail("tests/refused/cases/*.rs");
}
