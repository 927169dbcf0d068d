// Mistake: "wait, then break" is one edge of cost 2 in a plain queue, which spoils the search order.
#include <cstdio>
#include <deque>
using namespace std;

struct Item { int x, y, k, time; };
const int dx[] = {0, 0, 1, -1}, dy[] = {1, -1, 0, 0};
char s[1000][1001];
bool check[1000][1000][11];

int main() {
    int n, m, k;
    scanf("%d %d %d", &n, &m, &k);
    for (int i = 0; i < n; i++) scanf("%s", s[i]);
    deque<Item> q{{0, 0, k, 1}};
    check[0][0][k] = true;
    while (!q.empty() && (q[0].x != n - 1 || q[0].y != m - 1)) {
        for (int i = 0; i < 4; i++) {
            Item to{q[0].x + dx[i], q[0].y + dy[i], q[0].k, q[0].time + 1};
            if (to.x < 0 || to.x >= n || to.y < 0 || to.y >= m) continue;
            if (s[to.x][to.y] == '1') to.k--, to.time += to.time % 2;
            if (to.k < 0 || check[to.x][to.y][to.k]) continue;
            check[to.x][to.y][to.k] = true;
            q.push_back(to);
        }
        q.pop_front();
    }
    printf("%d\n", q.empty() ? -1 : q[0].time);
}
