import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from portal.accounts.models import Invitation, Token, User
from portal.api import api
from portal.datasets.uploads import add_dataset
from portal.genelists.lists import save_list
from portal.keeping.trash import put_in_trash
from portal.sharing import labs, people, shares
from portal.sharing.models import Access, Link
from tests.portal.fixtures import make_dataset, make_result, table
from tests.portal.keeping.things import make_things

GETS = {path: calls["get"] for path, calls in api.schema["paths"].items() if "get" in calls}
PAGED = [path for path, call in GETS.items() if "limit" in [each["name"] for each in call["parameters"]]]


def test_only_a_sets_scans_and_a_recipes_steps_come_whole():
    def is_list(call):
        return call["responses"][200]["content"].get("application/json", {}).get("schema", {}).get("type")

    assert {path for path, call in GETS.items() if is_list(call) == "array"} == {
        "/api/arrays/{id}/scans",
        "/api/datasets/{id}/recipe",
        "/api/recipes/{id}/recipe.json",
    }


def test_every_list_is_paged_in_a_constant_number_of_queries(owner, as_owner, lab, tmp_path):
    User.objects.filter(pk=owner.pk).update(is_staff=True)
    make_things(owner, tmp_path)
    things = make_things(owner, tmp_path)
    for name in ("ada", "bo"):
        friend = User.objects.create_user(name)
        shares.share(things.result, Access.VIEW, name, None)
        shares.share(save_list(friend, name, ["g1"], ""), Access.VIEW, owner.username, None)
        Link.matching(Link.issue(owner, name)).update(result=things.result)
        people.block(owner, User.objects.create_user(f"not-{name}").username)
        put_in_trash(save_list(owner, name, ["g1"], ""))
        add_dataset(owner, [ContentFile(table(), "waiting.txt")])
        labs.found(owner, name)
        Token.issue(owner, name)
        Invitation.issue(owner, name)
    ids = {"labs": lab.id, "gene-lists": things.saved.id}
    for path in PAGED:
        url = path.format(kind="jobs", side="genes", id=ids.get(path.split("/")[2], things.result.id))
        whole = as_owner.get(url).json()
        assert whole["count"] == len(whole["items"]) > 1, path
        with CaptureQueriesContext(connection) as for_one:
            page = as_owner.get(url, {"limit": 1, "offset": 1}).json()
        assert page == {"items": whole["items"][1:2], "count": whole["count"]}, path
        with CaptureQueriesContext(connection) as for_all:
            as_owner.get(url)
        assert len(for_all) <= len(for_one), path


@pytest.mark.parametrize("asked", [{"limit": 1001}, {"limit": 0}, {"offset": -1}, {"offset": 2**63}])
def test_a_page_out_of_bounds_is_refused(as_owner, asked):
    assert as_owner.get("/api/datasets", asked).json()["problems"].keys() == asked.keys()


def test_lists_are_searched_by_name_and_results_by_dataset(owner, as_owner, result):
    liver = make_dataset(owner, name="Liver.txt")
    of_liver = make_result(liver)

    def found(path, **asked):
        return [item["id"] for item in as_owner.get(path, asked).json()["items"]]

    assert found("/api/datasets", q="LIVER") == [str(liver.id)]
    assert found("/api/jobs", q="liver") == found("/api/jobs", dataset=liver.id) == [str(of_liver.id)]


def test_the_account_and_its_tokens_are_told_without_a_secret(owner, client):
    secret = Token.issue(owner, "laptop")
    account, tokens = (
        client.get(f"/api/{path}", headers={"Authorization": f"Bearer {secret}"}).json()
        for path in ("account", "tokens")
    )
    assert (account["name"], account["admin"], account["stored_bytes"]) == ("owner", False, 0)
    [token] = tokens["items"]
    assert (token["name"], token.keys()) == ("laptop", {"id", "name", "created", "last_used"})
