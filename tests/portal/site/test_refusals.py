def test_a_visit_to_a_forms_address_gets_a_page_that_says_what_to_do(as_owner):
    page = as_owner.get("/datasets/example")
    assert (page.status_code, page["Allow"]) == (405, "POST")
    assert "press it again" in page.text and "Go to the home page" in page.text
