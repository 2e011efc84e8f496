"""One renderer for each medium. All escaping happens here and in `stepcheck.writing.mathematics`."""
