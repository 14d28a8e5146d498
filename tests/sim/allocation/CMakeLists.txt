# A program of its own, since it replaces operator new.
reprise_add_suite(allocation reprise::games)
