from portal.accounts.models import Invitation
from tests.portal.rules import Rule


def user(world):
    return [world.stranger.pk]


def job(world):
    return [world.result.id]


def invitation(world):
    return [Invitation.matching(Invitation.issue(world.owner, "Ada")).get().id]


RULES = [
    Rule("operations:overview", "admin"),
    Rule("operations:user", "admin", args=user),
    Rule("operations:standing", "admin", "POST", user, lambda world: {"admin": "yes"}),
    Rule("operations:limits", "admin", "POST", user, lambda world: {"running_jobs": 1}),
    Rule("operations:reset_link", "admin", "POST", user),
    Rule("operations:cancel", "admin", "POST", job),
    Rule("api:admin_overview", "admin"),
    Rule("api:admin_users", "admin"),
    Rule("api:admin_user", "admin", "PATCH", user, json=lambda world: {"admin": True}),
    Rule("api:admin_reset_link", "admin", "POST", user, json=lambda world: {"password": ""}),
    Rule("api:admin_invitations", "admin", "POST", json=lambda world: {"name": "Ada"}),
    Rule("api:admin_invitations", "admin"),
    Rule("api:admin_invitation", "admin", "DELETE", invitation),
    Rule("api:admin_queue", "admin"),
    Rule("api:admin_cancel", "admin", "POST", job),
]
