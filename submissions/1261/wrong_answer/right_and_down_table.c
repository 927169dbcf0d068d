// Mistake: the table only knows steps right and down, but a detour can avoid walls.
#include <stdio.h>

int dp[100][100];

int main(void) {
    int m, n;
    scanf("%d %d", &m, &n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            scanf("%1d", &dp[i][j]);
            if (i && (!j || dp[i - 1][j] < dp[i][j - 1])) dp[i][j] += dp[i - 1][j];
            else if (j) dp[i][j] += dp[i][j - 1];
        }
    printf("%d\n", dp[n - 1][m - 1]);
}
