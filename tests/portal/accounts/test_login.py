from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from tests.portal.fixtures import client_of
from tests.server import PASSWORD


def sign_in(name="owner", password=PASSWORD, url="/accounts/login/", **more):
    return Client().post(url, {"login": name, "password": password}, **more)


def test_an_expired_session_returns_the_user_to_where_they_were(as_owner):
    Session.objects.update(expire_date=timezone.now())
    assert sign_in(url=as_owner.get("/?q=yeast").url).url == "/?q=yeast"


def test_a_form_sent_too_late_returns_to_the_page_that_held_it(owner, client):
    late = client.post("/accounts/tokens/", headers={"Referer": "http://testserver/accounts/?a=1"})
    assert sign_in(url=late.url).url == "/accounts/?a=1"


def test_a_script_is_told_where_to_sign_in_rather_than_redirected(db, client):
    response = client.get("/", headers={"X-Requested-With": "fetch"})
    assert (response.status_code, response.json()["login"]) == (401, "/accounts/login/")


def test_signing_in_never_leads_to_another_site(owner):
    assert sign_in(url="/accounts/login/?next=https://elsewhere.example/").url == "/"


def test_guesses_at_one_name_are_throttled_from_any_address(owner, stranger):
    for number in range(5):
        assert "not correct" in sign_in("Owner", "guess", REMOTE_ADDR=f"192.0.2.{number}").text
    assert "Too many failed" in sign_in().text
    assert sign_in("stranger").url == "/"


def test_behind_a_proxy_guesses_count_against_the_address_that_it_saw(owner, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    for number in range(10):
        sign_in(f"user{number}", headers={"X-Forwarded-For": f"198.51.100.{number}, 192.0.2.1"})
    assert "Too many failed" in sign_in(headers={"X-Forwarded-For": "192.0.2.1"}).text
    assert sign_in(headers={"X-Forwarded-For": "192.0.2.2"}).url == "/"


def test_signing_out_takes_a_post(as_owner):
    as_owner.get("/accounts/logout/")
    assert as_owner.get("/").status_code == 200
    as_owner.post("/accounts/logout/")
    assert as_owner.get("/").status_code == 302


def test_a_new_password_signs_other_browsers_out(owner, as_owner):
    other, new = client_of(owner), "a quite different phrase"
    form = {"oldpassword": PASSWORD, "password1": new, "password2": new}
    assert "password is changed" in as_owner.post("/accounts/password/", form, follow=True).text
    assert other.get("/").status_code == 302
    assert sign_in(password=new).url == "/"
