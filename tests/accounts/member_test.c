/* Who owns a study, and who may view it. */
#include "accounts/invitation.h"
#include "accounts/member.h"
#include "tests/study/studies.h"

static Account *
new_account(void)
{
	static int accounts;
	g_autofree char *email = g_strdup_printf("researcher%d@example.org", ++accounts);
	g_autoptr(GError) error = NULL;
	Account *account = account_create(test_db, email, &error);

	g_assert_no_error(error);
	return account;
}

static int
new_study_of(const Account *owner)
{
	int id = new_draft(0, "{}");

	assert_commits(member_add, id, owner, ROLE_OWNER);
	return id;
}

static Role
role_of(const Account *account, int study_id)
{
	g_autoptr(Study) study = read_study(study_id);
	g_autoptr(GError) error = NULL;
	Role role = ROLE_NONE;
	g_autoptr(Study) seen = member_study(test_db, account, study->name, &role, &error);

	if (seen == NULL)
		g_assert_error(error, FLINCH_ERROR, ERROR_NOT_FOUND);
	return role;
}

static void
test_role_holds_for_one_study(void)
{
	g_autoptr(Account) owner = new_account();
	g_autoptr(Account) viewer = new_account();
	int shared = new_study_of(owner);
	int other = new_study_of(owner);

	assert_commits(member_add, shared, viewer, ROLE_VIEWER);
	g_assert_cmpint(role_of(owner, shared), ==, ROLE_OWNER);
	g_assert_cmpint(role_of(viewer, shared), ==, ROLE_VIEWER);
	g_assert_cmpint(role_of(viewer, other), ==, ROLE_NONE);
}

static void
test_adding_never_lowers(void)
{
	g_autoptr(Account) owner = new_account();
	g_autoptr(Account) colleague = new_account();
	int id = new_study_of(owner);

	assert_commits(member_add, id, colleague, ROLE_VIEWER);
	assert_commits(member_add, id, colleague, ROLE_VIEWER);
	g_assert_cmpint(role_of(colleague, id), ==, ROLE_VIEWER);
	assert_commits(member_add, id, colleague, ROLE_OWNER);
	assert_commits(member_add, id, colleague, ROLE_VIEWER);
	g_assert_cmpint(role_of(colleague, id), ==, ROLE_OWNER);
}

static void
test_study_keeps_an_owner(void)
{
	g_autoptr(Account) owner = new_account();
	g_autoptr(Account) colleague = new_account();
	int id = new_study_of(owner);

	assert_refuses(ERROR_NOT_FOUND, "not a member", member_change, id, colleague->id, ROLE_OWNER);
	assert_commits(member_add, id, colleague, ROLE_VIEWER);
	assert_refuses(ERROR_CONFLICT, "needs an owner", member_change, id, owner->id, ROLE_VIEWER);
	assert_refuses(ERROR_CONFLICT, "needs an owner", member_change, id, owner->id, ROLE_NONE);
	assert_commits(member_change, id, colleague->id, ROLE_OWNER);
	assert_commits(member_change, id, owner->id, ROLE_NONE);
	g_assert_cmpint(role_of(owner, id), ==, ROLE_NONE);
}

static void
test_invitations_end_with_ownership(void)
{
	g_autoptr(Account) owner = new_account();

	for (Role role = ROLE_NONE; role <= ROLE_OWNER; role++) {
		g_autoptr(Account) host = new_account();
		int id = new_study_of(owner);

		assert_commits(member_add, id, host, ROLE_OWNER);

		g_autofree char *token = invitation_to_study(test_db, id, host, ROLE_OWNER, NULL);
		g_assert_nonnull(token);
		assert_commits(member_change, id, host->id, role);
		assert_rows(role == ROLE_OWNER ? "(1)" : "(0)", "SELECT count(*) FROM invitation WHERE study_id = %d",
		            id);
	}
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/member/role-holds-for-one-study", test_role_holds_for_one_study);
	g_test_add_func("/member/adding-never-lowers", test_adding_never_lowers);
	g_test_add_func("/member/study-keeps-an-owner", test_study_keeps_an_owner);
	g_test_add_func("/member/invitations-end-with-ownership", test_invitations_end_with_ownership);
	return run_with_database();
}
