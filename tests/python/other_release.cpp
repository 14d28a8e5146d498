// All that the package looks at in a library that another release built.
extern "C" const char* reprise_python_release() { return "0.0.1 (interface 0)"; }
