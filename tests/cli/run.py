"""Usage: run.py MODULE STATUS. Runs its tests; exits with STATUS if some skip and none fail."""

import sys
import unittest

result = unittest.main(sys.argv[1], argv=sys.argv[:1], exit=False, verbosity=2).result
sys.exit(1 if not result.wasSuccessful() else int(sys.argv[2]) if result.skipped else 0)
