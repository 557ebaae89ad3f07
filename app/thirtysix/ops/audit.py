"""Running an audit on the store that the settings name."""

import asyncio
from collections.abc import Callable
from tempfile import SpooledTemporaryFile

from thirtysix.audit.auditor import audit_store
from thirtysix.audit.report import Audit
from thirtysix.ops import data_folder
from thirtysix.ops.cores import Cores
from thirtysix.ops.failure import Failure
from thirtysix.ops.settings import Settings
from thirtysix.receipts.secrets import Secrets
from thirtysix.rules.refusals import Unavailable
from thirtysix.store.connect import open_database
from thirtysix.store.database import Database, StoreError
from thirtysix.verify.seeds import SPOOL_BYTES


def run_audit(settings: Settings, progress: Callable[[int, int], None]) -> Audit:
    try:
        return asyncio.run(_audit(settings, progress))
    except StoreError as error:
        raise Failure(str(error)) from None
    except Unavailable as error:
        raise Failure(f"the audit could not read the store: {error.__cause__ or error}") from None
    except OSError as error:
        raise Failure(f"the audit could not finish: {error}") from None


async def _audit(settings: Settings, progress: Callable[[int, int], None]) -> Audit:
    in_folder = settings.database is None and (settings.data_folder / "secret").exists()
    secrets = Secrets(data_folder.secret(settings)) if settings.secret or in_folder else None
    database = await open_database(settings.location)
    try:
        return await audit_database(database, secrets, settings, progress)
    finally:
        await database.close()


async def audit_database(
    database: Database,
    secrets: Secrets | None,
    settings: Settings,
    progress: Callable[[int, int], None],
) -> Audit:
    with SpooledTemporaryFile(SPOOL_BYTES) as scratch, Cores() as cores:
        return await audit_store(database, secrets, scratch, cores.map, progress)
