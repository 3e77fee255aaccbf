"""The product's settings, with a temporary home in place of the developer's own installation."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("FLOWJURY_") and "_TEST_" not in name]:
    del os.environ[name]
os.environ.pop("REDIS_URL", None)
os.environ["DATABASE_URL"] = os.environ.get("FLOWJURY_TEST_DATABASE_URL", "")
os.environ["FLOWJURY_HOME"] = tempfile.mkdtemp(prefix="flowjury-tests-")
atexit.register(shutil.rmtree, os.environ["FLOWJURY_HOME"], ignore_errors=True)

from webapp.settings import *  # noqa: E402, F403

if not os.environ["DATABASE_URL"]:
    # A file rather than memory, so that real workers can share it.
    DATABASES["default"]["TEST"] = {"NAME": os.environ["FLOWJURY_HOME"] + "/test.sqlite3"}  # noqa: F405

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
