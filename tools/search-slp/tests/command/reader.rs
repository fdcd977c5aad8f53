//! Matrix files, as people have them.

use aeadkit_search_slp::Matrix;

fn parse(text: &str) -> Result<Matrix, String> {
    Matrix::parse(text.as_bytes()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_read(plain: &str, texts: &[&str]) {
    let expected = Ok(parse(plain).unwrap());
    texts.iter().for_each(|text| assert_eq!(parse(text), expected, "{text:?}"));
}

#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let outcome = parse(text);
        assert!(
            outcome.as_ref().is_err_and(|error| error.contains(message)),
            "{text:?}: {outcome:?}"
        );
    }
}

#[test]
fn tables_are_read() {
    assert_read(
        "110\n011",
        &[
            "\u{feff}# title\r\n\r\n1 1 0\r\n0 1 1 // last\r\n\r\n\u{1a}",
            "1,1,0,\r0,1,1,\r,,,",
            ",,,\n,1,,1,0\n,0,,1,1",
            "sep=;\n1;1;0\n\"0\";\"1\";\"1\"",
            "1.0\t1.0\t0.0\n0.000e+00 1. +1",
            "TRUE,TRUE,FALSE\nFalse,True,true",
            "'110\n\t'011",
            "\"1,1,0\"\n\"0,1,1\"",
            "| 1 1 0 |\n| 0 1 1 |",
            "11 0;\n01\u{a0}1;",
            "1 1 0; 0 1 1",
            "110;011",
            "A =\n\n   1   1   0\n   0   1   1",
            "%{\n101\n%}\n110 % a\n/* 111\n*/ 011",
        ],
    );
    let utf16: Vec<_> = "\u{feff}110\r\n011".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [&utf16[..], b"# Pr\xf8st\n110\n011"] {
        assert_eq!(Ok(Matrix::parse(file).unwrap()), parse("110\n011"));
    }
    assert_read("10\n00", &["1,0\n0,0", "[1,0;0,0]", "1, 0; 0, 0"]);
}

#[test]
fn a_line_of_sizes_is_told_from_a_row() {
    assert_read("110\n011", &["2 3\n1 1 0\n0 1 1", "1\n2 3\n110\n011", "# a\n2,3\n1,1,0\n0,1,1"]);
    let rows = "10110011101\n".repeat(10);
    assert_read(&rows, &[&format!("10 11\n{rows}"), &format!("1\n10 11\n{rows}")]);
    assert_read("1011\n0110", &["10 11\n01 10"]);
    assert_eq!(["1\n1\n0", "[1;1;0]"].map(|text| parse(text).unwrap().size()), [[3, 1]; 2]);
}

#[test]
fn code_is_read() {
    assert_read(
        "110\n011",
        &[
            "[[1, 1, 0], [0, 1, 1]]",
            "((1, 1, 0), (0, 1, 1))",
            "(1; 1; 0)\n(0; 1; 1)",
            "[\"110\", \"011\"]",
            "rows = [\n  '110',\n  '011',\n]",
            "M = np.array([[1, 1,\n 0],\n [0, 1, 1]])",
            ">>> numpy.array([[1, 1, 0], [0, 1, 1]], np.uint8)",
            "Out[3]: array([[1., 1., 0.],\n       [0., 1., 1.]], dtype=uint8)",
            "[[1 1 0]\n [0 1 1]]",
            "galois.GF(2)([[1, 1, 0], [0, 1, 1]])",
            "sage: matrix(GF(2), 2, 3, [1,1,0,0,1,1])",
            "matrix(GF(2), 2, [1,1,\n0,0,\n1,1])",
            "M = Matrix(F, m, n, [\n vector([1,1,0]),\n vector([0,1,1])])",
            "MatrixSpace(GF(2), 2, 3)([1,1,0,0,1,1])",
            "M := Matrix(GF(2), 3, [1,1,0,\n 0,1,1]);",
            "M := KMatrixSpace(GF(2), 2, 3) ! [1,1,0,0,1,1];",
            "[1 1 0]\n[0 1 1]",
            "A = [1 1 0; 0 1 1];",
            "A = logical([1 1 ...\n 0\n 0 1 1])",
            "[[1 1 0]; [0 1 1]]",
            "'[1 1 0]'\n'[0 1 1]'",
            "Bool[1 1 0; 0 1 1]",
            "m = {{1,1,0}, (* a *)\n{0,1,1}} // MatrixForm",
            "int m[2][3] = {{1,1,0},\n\t{0,1,1}};",
            "static const uint8_t m[][3] =\n{1,1,0,0,1,1};",
            "int m[ROWS][COLUMNS] = {\n1,1,0,\n0,1,1,\n};",
            "const M: [[u8; 3]; 2] = [[1,1,0], [0,1,1]];",
            "let m = vec![vec![1,1,0], vec![0,1,1]];",
            "[[[1,1,0],[0,1,1]]]",
        ],
    );
    assert_read(
        "110\n011\n101",
        &[
            "[\"110\",\"011\",\"101\"]",
            "[\"110\",\"011\",\n\"101\"]",
            "Matrix(GF(2), 3, [1,1,0,0,1,1,1,0,1])",
            "[[1 1 0; 0 1 1]; [1 0 1]]",
        ],
    );
    assert_read("11000011\n01101001", &["[1100, 0011]\n[0110, 1001]", "[1100 0011; 0110 1001]"]);
}

#[test]
fn text_with_two_readings_is_refused() {
    assert_refused(&[
        ("1,1,\n,1,1\n1,,1", "line 2, column 1: this cell is empty"),
        ("1\t1\t\n\t1\t1\n1\t\t1", "line 2, column 1: this cell is empty"),
        ("\t1\n1\t", "line 1, column 1: this cell is empty"),
        (";0;1\n1;0", "line 1, column 1: this cell is empty"),
        ("| 1 | 0 | |\n| 1 | | 0 |", "line 2, column 7: this cell is empty"),
        ("1,,1\n1,,1", "line 1, column 3: this cell is empty"),
        ("[[1,,0],[0,,1]]", "line 1, column 5: this cell is empty"),
        ("1,0;0,0", "line 1, column 2: this could be a decimal comma"),
        ("1,00\t0,00\n0,00\t1,00", "decimal comma"),
        ("\"1,0\",\"0,0\"", "decimal comma"),
        ("1100;0011\n0110;1001", "line 1, column 5: this semicolon could end a row or a cell"),
        ("[1;1;0\n0;1;1]", "line 1, column 1: its semicolons could end rows or cells"),
        ("[[1;0] [1;1]]", "line 1, column 2: its semicolons"),
        ("110 011 101", "one row or several"),
        ("1,10,0\n1,0,11", "line 1, column 3: \"10\" is not a bit"),
        ("Matrix(GF(2), 2, [1,1,0,0,1,1])", "the length of a row is unknown"),
        ("int m[A][B] = {1,1,0,0,1,1};", "the length of a row is unknown"),
        ("[[1 1] [0 1]; [1 0] [1 1]]", "line 1, column 8: blocks stand side by side"),
    ]);
}

#[test]
fn what_is_more_than_one_matrix_is_refused() {
    assert_refused(&[
        ("[1 1 0; 1 0 0]'", "line 1, column 15: \"'\" is not part of a matrix"),
        ("[1 1 0; 1 0 0].'", "line 1, column 15"),
        ("np.array([[1,1],[0,1]]).T", "\".T\" is not part of a matrix"),
        ("A = transpose([1 1; 0 1])", "line 1, column 5: \"transpose\" is not part"),
        ("{{1,1},{0,1}} // Transpose", "line 1, column 15"),
        ("matrix(GF(2), [[1,1],[0,1]]^-1)", "\"^\" is not part"),
        ("matrix([1,1,0,1], ncols=2)", "\"ncols\" is not part"),
        ("A = 1 - np.array([[1,1],[0,1]])", "line 1, column 3: expected a matrix"),
        ("[[1 1]\n ...\n [0 1]]", "line 2, column 2: \"...\""),
        ("A = [1 1; 0 1]\nB = [1 0; 1 1]", "line 2, column 3: a second assignment"),
        ("[[1,1],[0,1]]\n[[1,0],[1,1]]", "line 2, column 1: a second matrix"),
        ("[1 1\n0 1]\n[1 0\n1 1]", "line 3, column 1: a second matrix"),
        ("[[[1,1],[0,1]], [[1,0],[1,1]]]", "a second matrix"),
        ("2\n2 2\n1 1\n0 1\n2 2\n1 0\n1 1", "line 1, column 1: this counts 2 matrices"),
        ("n = 10\n11\n01", "line 1, column 3: expected a matrix"),
    ]);
}

#[test]
fn a_bad_matrix_gets_its_place_or_the_limit() {
    assert_refused(&[
        (
            "# c\r\n110\r\n\r\n01\r\n",
            "line 4, column 1: this row has 2 columns, but the first has 3",
        ),
        ("110\n1 2 0", "line 2, column 3: \"2\" is not a bit"),
        (
            "x0,x1\n1,1",
            "\"x0\" is not a bit; write a 0 or a 1, or start a title or a header with #",
        ),
        ("[0b110, 0b011]", "\"0b110\" is not a bit"),
        ("\u{1b}[1m11", "line 1, column 1: \"\\u{1b}\" is a control character"),
        ("n/a;1\n1;1", "line 1, column 1: \"n\" is not a bit"),
        ("#REF!,1\n1,1", "line 1, column 1: #REF! is a spreadsheet's error"),
        ("3 3\n110\n011", "the size is given as 3 by 3, but found 2 by 3"),
        ("int m[3][2] = {{1,1,0},{0,1,1}};", "given as 3 by 2, but found 2 by 3"),
        ("matrix(GF(2), 2, 3, [1,1,0,0,1])", "given as 2 by 3, but found 5 cells"),
        ("11]", "line 1, column 3: a bracket closes nothing"),
        ("[[1,1],[0,", "line 1, column 8: this bracket is still open"),
        ("11 /* 10", "line 1, column 4: this comment lacks its */"),
        ("[[1,1],[]]", "line 1, column 8: this list is empty"),
        ("# nothing\n", "no rows"),
        (&"1".repeat(65), "line 1, column 1: a row has 65 columns; the limit is 64"),
        (&"11\n".repeat(257), "line 257, column 1: too many rows; the limit is 256"),
        (&"[".repeat(1 << 20), "line 1, column 33: brackets nest at most 32 deep"),
    ]);
}

#[test]
fn no_text_causes_a_panic() {
    let pieces: Vec<_> =
        "0~1~10~2~ ~\t~\n~,~;~|~[~]~[1,0]~(~)~{~}~'~=~:~!~matrix~m~GF(2)~é~...~#~/*"
            .split('~')
            .collect();
    let (mut rng, mut read) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let text: String = (0..rng.u8(..9)).map(|_| *rng.choice(&pieces).unwrap()).collect();
        read += usize::from(parse(&text).is_ok_and(|matrix| !matrix.size().contains(&0)));
    }
    assert!(read > 500, "{read}");
}
